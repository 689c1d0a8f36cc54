#include "model/frontends/cuda/syntax/prelude.h"

#include "model/frontends/cuda/syntax/lexer.h"
#include "model/frontends/cuda/syntax/parse.h"
#include "model/text/words.h"

#include <string_view>

namespace coalescope::cuda {

namespace {

// The constructor and the conversion let people write `Swizzle<3,3,3>(i)` too.
constexpr std::string_view swizzleSource = R"(
template <int B, int M, int S = B> struct Swizzle {
    static constexpr int from = S > 0 ? M + S : M;
    static constexpr int to = S > 0 ? M : M - S;
    template <typename T> static constexpr T apply(T i) { return i ^ (i >> from & ((1 << B) - 1)) << to; }
    template <typename T> constexpr T operator()(T i) const { return apply(i); }
    constexpr Swizzle() : value(0) {}
    constexpr Swizzle(int i) : value(apply(i)) {}
    constexpr operator int() const { return value; }
    int value;
};)";

} // namespace

void addPrelude(Unit& unit, const std::vector<Token>& tokens)
{
    const Token* use = nullptr;
    for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
        if (!tokens[i].is("Swizzle"))
            continue;
        if (!tokens[i + 1].is("<") || (i > 0 && isOneOf(tokens[i - 1].text, "struct class")))
            return;
        use = use ? use : &tokens[i];
    }
    if (!use)
        return;
    std::vector<Token> written = tokenizeAs(unit, swizzleSource, use->span);
    written.push_back(tokens.back());
    unit.prelude = BlockNode(*parseFile(unit, written)).statements();
}

} // namespace coalescope::cuda
