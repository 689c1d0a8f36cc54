#include "model/frontends/cuda/syntax/opencl.h"

#include "model/frontends/cuda/syntax/lexer.h"
#include "model/frontends/cuda/syntax/unit.h"
#include "model/text/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <span>
#include <string_view>
#include <utility>

namespace coalescope::cuda {

namespace {

/// OpenCL's words, and what CUDA writes for them.
constexpr std::array<std::pair<std::string_view, std::string_view>, 20> cudaWords{{
    {"__kernel kernel", "__global__"},
    {"__global global __private private __read_only __write_only", ""},
    {"__local local", "__shared__"},
    {"__constant constant", "__constant__"},
    {"barrier work_group_barrier", "__syncthreads"},
    {"mem_fence read_mem_fence write_mem_fence", "__threadfence"},
    {"CLK_LOCAL_MEM_FENCE CLK_GLOBAL_MEM_FENCE", "1"},
    {"atomic_add atom_add atomic_inc atom_inc", "atomicAdd"},
    {"atomic_sub atom_sub atomic_dec atom_dec", "atomicSub"},
    {"atomic_min atom_min", "atomicMin"},
    {"atomic_max atom_max", "atomicMax"},
    {"atomic_and atom_and", "atomicAnd"},
    {"atomic_or atom_or", "atomicOr"},
    {"atomic_xor atom_xor", "atomicXor"},
    {"atomic_xchg atom_xchg", "atomicExch"},
    {"atomic_cmpxchg atom_cmpxchg", "atomicCAS"},
    {"mul24", "__mul24"},
    {"mad", "fma"},
    {"popcount", "__popc"},
    {"native_divide", "fdivide"},
}};

using TokenSpan = std::span<const Token>;

/// The `float` and the `4` of `float4`; nothing for another word.
std::optional<std::pair<std::string_view, std::string_view>> vectorNamed(std::string_view word)
{
    const std::size_t digits = word.find_last_not_of("0123456789") + 1;
    if (isOneOf(word.substr(digits), "2 3 4 8 16")
        && isOneOf(word.substr(0, digits), "char uchar short ushort int uint long ulong float double"))
        return std::pair(word.substr(0, digits), word.substr(digits));
    return std::nullopt;
}

bool declaresPointer(TokenSpan rest)
{
    return std::ranges::find_if(
               rest,
               [](const Token& token) { return token.kind == Token::Kind::End || isOneOf(token.text, "* ; , ) = ["); })
        ->is("*");
}

class Translator {
public:
    Translator(Unit& unit, std::vector<Diagnostic>& warnings)
        : m_unit(unit)
        , m_warnings(warnings)
    {
    }

    std::vector<Token> run() &&
    {
        for (TokenSpan rest = m_unit.tokens; !rest.empty();)
            rest = rest.subspan(translate(rest));
        m_typedefs.insert(m_typedefs.end(), m_output.begin(), m_output.end());
        return std::move(m_typedefs);
    }

private:
    void add(std::vector<Token>& tokens, std::string_view text, const Token& replaced)
    {
        for (Token& token : tokenizeAs(m_unit, text, replaced.span)) {
            token.unroll = replaced.unroll;
            tokens.push_back(token);
        }
    }

    /// Returns how many tokens it has used.
    std::size_t translate(TokenSpan rest)
    {
        const Token& token = rest.front();
        m_isInSignature = isOneOf(token.text, "__kernel kernel") || (m_isInSignature && !isOneOf(token.text, "{ ;"));
        // `(float4)(a, b, c, d)` is a list of values.
        if (token.is("(") && rest.size() > 5 && vectorNamed(rest[1].text) && rest[2].is(")") && rest[3].is("(")
            && !rest[5].is(")")) {
            translate(rest.subspan(1));
            add(m_output, "{", rest[3]);
            m_closers.emplace_back("}");
            return 4;
        }
        if (token.is("(")) {
            m_closers.emplace_back(std::exchange(m_stepsByOne, false) ? ", 1)" : ")");
        } else if (token.is(")") && !m_closers.empty()) {
            add(m_output, m_closers.back(), token);
            m_closers.pop_back();
            return 1;
        }
        if (const auto vector = vectorNamed(token.text); vector && m_vectors.insert(token.text).second)
            add(m_typedefs,
                fmt::format("typedef {} {} __attribute__((ext_vector_type({})));", vector->first, token.text,
                            vector->second),
                token);
        m_stepsByOne = isOneOf(token.text, "atomic_inc atom_inc atomic_dec atom_dec");
        if (const std::optional<std::string_view> word = wordFor(rest))
            add(m_output, *word, token);
        else
            m_output.push_back(token);
        return 1;
    }

    std::optional<std::string_view> wordFor(TokenSpan rest)
    {
        const Token& token = rest.front();
        const auto row
            = std::ranges::find_if(cudaWords, [&](const auto& each) { return isOneOf(token.text, each.first); });
        if (row == cudaWords.end())
            return token.text.starts_with("native_")
                ? std::optional(token.text.substr(std::string_view("native_").size()))
                : std::nullopt;
        if (!isOneOf(row->second, "__shared__ __constant__") || !declaresPointer(rest))
            return row->second;
        // A pointer finds its space by what it points to. Only a kernel's parameter has to say it.
        if (m_isInSignature && row->second == "__constant__")
            addWarning(m_warnings,
                       {Diagnostic::Kind::Guessed, "what a __constant parameter points to is counted as global memory",
                        m_unit.source->place(token.span)});
        return m_isInSignature && row->second == "__shared__" ? row->second : "";
    }

    Unit& m_unit;
    std::vector<Diagnostic>& m_warnings;
    std::vector<Token> m_typedefs;
    std::vector<Token> m_output;
    std::set<std::string_view> m_vectors;
    std::vector<std::string_view> m_closers; ///< what each open bracket ends with
    bool m_isInSignature = false;
    bool m_stepsByOne = false;
};

} // namespace

void translateOpenCl(Unit& unit, std::vector<Diagnostic>& warnings)
{
    // Lines out of a kernel are known by their other words, which CUDA code could have for its own names.
    const bool isCuda = std::ranges::any_of(
        unit.tokens, [](const Token& word) { return isOneOf(word.text, "__global__ __device__"); });
    const auto marksOpenCl = [&](const Token& word, const Token& next) {
        return word.is("__kernel") || (word.is("kernel") && next.is("void"))
            || (!isCuda && isOneOf(word.text, "__local get_local_id get_global_id"));
    };
    if (std::adjacent_find(unit.tokens.begin(), unit.tokens.end(), marksOpenCl) != unit.tokens.end())
        unit.tokens = Translator(unit, warnings).run();
}

} // namespace coalescope::cuda
