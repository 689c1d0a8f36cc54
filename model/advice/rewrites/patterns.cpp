#include "model/advice/rewrites/patterns.h"

#include "model/advice/rewrites/structshape.h"
#include "model/advice/rewrites/tile.h"
#include "model/memory/elementtype.h"
#include "model/text/wording.h"

#include <fmt/format.h>

namespace coalescope::advice {

Change splitPatternType(const Subject& subject, std::optional<int> tileElements)
{
    UserInput input = subject.input();
    const ElementType type = elementTypeNamed(input.pattern.type);
    if (type.components == 1 || input.pattern.matrices)
        throw InputError(fmt::format("this pattern does not access the fields of a {}", type.name));
    if (tileElements && *tileElements < 1)
        throw InputError("a tile must hold at least one struct");
    input.pattern.type = componentOf(type.name);
    if (tileElements) {
        const std::string index = Edits(subject.code()).operand(subject.code().whole());
        input.pattern.index = fmt::format("{0} / {1} * {2} + {0} % {1}", index, *tileElements,
                                          std::int64_t{*tileElements} * type.components);
    }
    return {"Store a as a struct of arrays",
            {Subject(input, subject.gpu(), subject.job()).input(),
             {fmt::format("This is the access to x. Each of the {} fields needs one like it.", type.components)}}};
}

Change resizePatternType(const Subject& subject, int padding, int alignment)
{
    UserInput input = subject.input();
    const ElementType type = elementTypeNamed(input.pattern.type);
    const std::int64_t bytes = roundedUp(std::int64_t{type.bytes} + padding, std::max(alignment, type.alignment));
    const std::string stem = type.name.substr(0, type.name.find_first_of("234"));
    for (int components = type.components; components <= 4; ++components) {
        const auto wider = findElementType(stem + std::to_string(components));
        if (!wider || wider->bytes != bytes || wider->alignment < alignment)
            continue;
        input.pattern.type = wider->name;
        return {"Use " + wider->name,
                {Subject(input, subject.gpu(), subject.job()).input(), {}, bytes - type.bytes},
                "element"};
    }
    throw InputError(fmt::format("CUDA has no vector of {} B that a {} could become", bytes, type.name));
}

Change separateFields(const Subject& subject)
{
    const Code& code = subject.code();
    const ArrayInfo& info = subject.array(0);
    const std::vector<const Node*> terms = termsOf(code.root());
    const Node* stride = constantFactor(code, *terms[0]);
    const std::int64_t fields = stride ? *code.valueOf(*stride) : 0;
    const std::int64_t field = terms.size() == 2 ? code.valueOf(*terms[1]).value_or(-1) : 0;
    constexpr std::int64_t mostFields = 64;
    if (terms.size() > 2 || fields < 2 || fields > mostFields || field < 0 || field >= fields)
        throw InputError("the index does not pick one field of a struct");

    const std::int64_t count
        = roundedUp(subject.sample().reach[0] / (fields * info.elementBytes) + 1, profilerLineBytes);
    const Edits edits(code);
    const BinaryNode product(*terms[0]);
    const Span element = stride == &product.left() ? product.right().span : product.left().span;
    const std::string whole = edits.operand(subject.code().whole());
    const auto attempt = [&](const std::string& index) {
        const Subject after = subject.with(index);
        const Moves moves{{info.name, Tile(subject, 0).moveOf([=](std::int64_t i) {
                               if (i / fields < count)
                                   return i % fields * count + i / fields;
                               return Move::nowhere;
                           })}};
        subject.confirm(after, moves, stationary(moves), std::nullopt);
        return Change{
            "Store a as a struct of arrays",
            {after.input(),
             {fmt::format("The {} interleaved fields must each be stored as an array of their own.", fields)}}};
    };
    // The short form drops the stride, which fails if the user set it by name.
    return firstThatHolds(
        {[&] {
             return attempt(field
                                ? fmt::format("{} * {} + {}", field, count, edits.operand(element, Code::Binding::Sum))
                                : edits.textOf(element));
         },
         [&] {
             return attempt(fmt::format("{0} % {1} * {2} + {0} / {1}", whole, edits.operand(stride->span), count));
         }});
}

} // namespace coalescope::advice
