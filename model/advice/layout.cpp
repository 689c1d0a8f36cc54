#include "model/advice/layout.h"

#include "model/advice/changes.h"
#include "model/advice/rewrites/patterns.h"
#include "model/advice/rewrites/structs.h"
#include "model/advice/rewrites/tile.h"
#include "model/text/wording.h"
#include "model/workloads/inputtypes.h"

#include <fmt/format.h>

namespace coalescope {

namespace {

/// A swizzle, and the padding of a flat array, have this array's sizes built in. Nothing if no parameter can change
/// them.
std::optional<std::string> noteOfAssumedSizes(const advice::Subject& subject, const LayoutChange& layout)
{
    const bool isFlat = subject.array(subject.arrayNamed(layout.array)).extents.size() < 2;
    if (subject.isPattern() || !(layout.swizzle.bits || (layout.padding && isFlat)))
        return std::nullopt;
    std::vector<std::string> values;
    for (const Parameter& parameter : subject.kernel().parameters) {
        if (parameter.affectsAddresses && parameter.kind != Parameter::Kind::PointerOffset)
            values.push_back(parameter.name + " = "
                             + (parameter.typeName.empty() ? std::to_string(parameter.value) : parameter.typeName));
    }
    if (values.empty())
        return std::nullopt;
    return fmt::format("This was checked only with {}. At other sizes an index may leave {}.", listed(values),
                       layout.array);
}

} // namespace

advice::Change advice::applyLayout(const Subject& subject, const LayoutChange& layout)
{
    Change change{{}, {subject.input()}};
    subject.arrayNamed(layout.array);
    const auto step = [&](auto make) {
        if (change.title.empty()) {
            change = make(subject, subject.arrayNamed(layout.array));
            return;
        }
        const Subject current(change.rewrite.input, subject.gpu(), subject.job());
        change = change.then(make(current, current.arrayNamed(layout.array)));
    };
    // After a rewrite, a flat array's subscripts may no longer show the length of its rows.
    std::optional<std::int64_t> pitch = layout.pitch;
    const auto pad = [&](const Subject& current, int array) {
        const Tile tile(current, array, pitch);
        pitch = tile.pitch() + layout.padding;
        return tile.padded(layout.padding);
    };
    if (layout.padding < 0)
        step(pad);
    if (layout.transposed) {
        step([&](const Subject& current, int array) {
            const Tile tile(current, array, pitch);
            pitch = tile.rows();
            return tile.transposed();
        });
    }
    if (layout.padding > 0)
        step(pad);
    if (layout.swizzle.bits)
        step([&](const Subject& current, int array) { return Tile(current, array, pitch).swizzled(layout.swizzle); });

    if (layout.structs != LayoutChange::Structs::AsWritten) {
        const auto tile
            = layout.structs == LayoutChange::Structs::Tiles ? std::optional(layout.tileElements) : std::nullopt;
        step([&](const Subject& current, int array) {
            if (current.isPattern())
                return splitPatternType(current, tile);
            return splitStructs(current, array, tile);
        });
    } else if (layout.structPadding || layout.structAlignment) {
        step([&](const Subject& current, int array) {
            if (current.isPattern())
                return resizePatternType(current, layout.structPadding, layout.structAlignment);
            return resizeStruct(current, array, layout.structPadding, layout.structAlignment);
        });
    }
    if (const auto note = noteOfAssumedSizes(subject, layout))
        change.rewrite.notes.push_back(*note);
    return change;
}

Rewrite changeLayout(const UserInput& input, const Architecture& gpu, const LayoutChange& change)
{
    if (!typeOf(input).code)
        throw InputError("only the layout of a kernel or a pattern can be changed");
    return advice::applyLayout(advice::Subject(input, gpu, {}), change).rewrite;
}

} // namespace coalescope
