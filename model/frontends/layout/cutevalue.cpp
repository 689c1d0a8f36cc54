#include "model/frontends/layout/cutevalue.h"

#include "model/frontends/layout/notations.h"
#include "model/memory/elementtype.h"
#include "model/text/wording.h"
#include "model/text/words.h"

#include <fmt/format.h>

#include <array>
#include <utility>

namespace coalescope::layout {

namespace {

using Kind = CuteValue::Kind;

CuteValue layoutValue(Modes modes)
{
    return {Kind::Layout, std::move(modes)};
}

/// The same swizzles around other modes.
CuteValue withModes(CuteValue layout, Modes modes)
{
    layout.modes = std::move(modes);
    return layout;
}

Modes unswizzled(const CuteValue& value)
{
    const CuteValue layout = value.asLayout();
    if (!layout.swizzles.empty() || layout.offset)
        throw InputError("a swizzled layout cannot stand here");
    return layout.modes;
}

CuteValue makeTuple(const CuteValues& arguments)
{
    std::vector<Modes> parts;
    for (const CuteValue& argument : arguments)
        parts.push_back(argument.asNumbers());
    return {Kind::Numbers, tupleOf(std::move(parts))};
}

Modes inOrder(const Modes& shape, const CuteValue& order)
{
    if (order.kind == Kind::FirstFastest || order.kind == Kind::LastFastest)
        return compact(shape, order.kind == Kind::LastFastest);
    return ordered(shape, order.asNumbers());
}

CuteValue makeLayout(const CuteValues& arguments)
{
    if (arguments.front().kind == Kind::Layout) {
        std::vector<Modes> parts;
        std::transform(arguments.begin(), arguments.end(), std::back_inserter(parts), unswizzled);
        return layoutValue(tupleOf(std::move(parts)));
    }
    if (arguments.size() > 2)
        throw InputError("a layout takes a shape and a stride: put the sizes together in a Shape");
    if (arguments.size() == 1)
        return arguments.front().asLayout();
    const Modes& shape = arguments.front().asNumbers();
    const CuteValue& stride = arguments.back();
    return layoutValue(stride.kind == Kind::Numbers ? withStrides(shape, stride.modes) : inOrder(shape, stride));
}

CuteValue makeOrderedLayout(const CuteValues& arguments)
{
    return layoutValue(inOrder(arguments[0].asNumbers(), arguments[1]));
}

CuteValue makeSwizzle(const CuteValues& arguments)
{
    // CuTe's S defaults to B.
    const std::int64_t shift = arguments[arguments.size() == 3 ? 2 : 0].asNumber();
    return {Kind::Swizzle, {}, {checkedSwizzle(arguments[0].asNumber(), arguments[1].asNumber(), shift)}};
}

CuteValue tileToShape(const CuteValues& arguments)
{
    const CuteValue block = arguments[0].asLayout();
    const Modes repeats = repeatsToFill(block.modes, arguments[1].asNumbers());
    const Modes pattern = inOrder(repeats, arguments.size() > 2 ? arguments[2] : CuteValue{Kind::FirstFastest});
    return withModes(block, blockedProduct(block.modes, pattern, false));
}

template <bool IsRaked>
CuteValue productByAxis(const CuteValues& arguments)
{
    const CuteValue block = arguments[0].asLayout();
    return withModes(block, blockedProduct(block.modes, unswizzled(arguments[1]), IsRaked));
}

CuteValue productOfWhole(const CuteValues& arguments)
{
    if (arguments[1].kind != Kind::Layout)
        throw InputError("logical_product is read only with a layout as its second argument");
    const CuteValue block = arguments[0].asLayout();
    return withModes(block, logicalProduct(block.modes, unswizzled(arguments[1])));
}

/// With a profile it keeps the axes, and so changes nothing that matters here.
CuteValue coalesce(const CuteValues& arguments)
{
    const CuteValue layout = arguments[0].asLayout();
    return arguments.size() > 1 ? layout : withModes(layout, coalesced(layout.modes));
}

CuteValue flatten(const CuteValues& arguments)
{
    return withModes(arguments[0], flattened(arguments[0].modes));
}

CuteValue sameValue(const CuteValues& arguments)
{
    return arguments.front();
}

template <Kind Order>
CuteValue orderValue(const CuteValues&)
{
    return {Order};
}

int bytesOfElement(const CuteValue& value)
{
    if (value.kind != Kind::Element)
        throw InputError("an element type such as half_t is expected here");
    return value.elementBytes;
}

template <int Factor>
CuteValue sizeOfElement(const CuteValues& arguments)
{
    return CuteValue::number(std::int64_t{Factor} * bytesOfElement(arguments.front()));
}

CuteValue pointerFlag(const CuteValues& arguments)
{
    return {.kind = Kind::Pointer, .elementBytes = bytesOfBits(arguments.front().asNumber())};
}

/// The tiles that wgmma reads: 8 rows of `Span` bytes, with K or else M or N running along them.
template <int Span, bool IsKMajor>
CuteValue matrixAtom(const CuteValues& arguments)
{
    const int bytes = bytesOfElement(arguments.front());
    const Modes along{{Span / bytesOfBits(std::int64_t{8} * bytes), 1}};
    const Modes across{{8, along.mode.size}};
    return {Kind::Layout,
            IsKMajor ? tupleOf({across, along}) : tupleOf({along, across}),
            {Span == 16 ? Swizzle() : swizzleOfSpan(Span)},
            0,
            bytes,
            true};
}

struct CuteName {
    std::string_view names;
    std::size_t least;
    std::size_t most;
    CuteValue (*apply)(const CuteValues& arguments);
};

constexpr std::array cuteNames{
    CuteName{"Shape Stride Step tuple make_shape make_stride make_step make_tuple", 1, SIZE_MAX, makeTuple},
    CuteName{"Int C decltype", 1, 1, sameValue},
    CuteName{"Layout make_layout", 1, SIZE_MAX, makeLayout},
    CuteName{"make_ordered_layout", 2, 2, makeOrderedLayout},
    CuteName{"LayoutLeft GenColMajor", 0, 0, orderValue<Kind::FirstFastest>},
    CuteName{"LayoutRight GenRowMajor", 0, 0, orderValue<Kind::LastFastest>},
    CuteName{"Swizzle Sw S make_swizzle", 2, 3, makeSwizzle},
    CuteName{"composition ComposedLayout make_composed_layout", 2, 3, composed},
    CuteName{"tile_to_shape", 2, 3, tileToShape},
    CuteName{"blocked_product", 2, 2, productByAxis<false>},
    CuteName{"raked_product", 2, 2, productByAxis<true>},
    CuteName{"logical_product", 2, 2, productOfWhole},
    CuteName{"coalesce", 1, 2, coalesce},
    CuteName{"flatten", 1, 1, flatten},
    CuteName{"sizeof", 1, 1, sizeOfElement<1>},
    CuteName{"sizeof_bits sizeof_bits_v", 1, 1, sizeOfElement<8>},
    CuteName{"smem_ptr_flag_bits", 1, 1, pointerFlag},
    CuteName{"Layout_K_INTER_Atom", 1, 1, matrixAtom<16, true>},
    CuteName{"Layout_K_SW32_Atom", 1, 1, matrixAtom<32, true>},
    CuteName{"Layout_K_SW64_Atom", 1, 1, matrixAtom<64, true>},
    CuteName{"Layout_K_SW128_Atom", 1, 1, matrixAtom<128, true>},
    CuteName{"Layout_MN_INTER_Atom", 1, 1, matrixAtom<16, false>},
    CuteName{"Layout_MN_SW32_Atom", 1, 1, matrixAtom<32, false>},
    CuteName{"Layout_MN_SW64_Atom", 1, 1, matrixAtom<64, false>},
    CuteName{"Layout_MN_SW128_Atom", 1, 1, matrixAtom<128, false>},
};

/// 0 for a name that is no element type.
int bytesOfTypeName(std::string_view name)
{
    if (isOneOf(name, "float_e4m3_t float_e5m2_t"))
        return 1;
    if (isOneOf(name, "half_t bfloat16_t"))
        return 2;
    if (name == "tfloat32_t")
        return 4;
    if (name == "uint128_t")
        return 16;
    const std::optional<ElementType> type = findElementType(name);
    return type ? type->bytes : 0;
}

/// A shape takes the start of each axis.
Modes cutToShape(const Modes& layout, const Modes& shape)
{
    if (!shape.isTuple())
        return composition(layout, {{shape.size(), 1}});
    std::vector<Modes> parts = layout.topLevel();
    if (shape.parts.size() > parts.size())
        throw InputError("the shape has more axes than the layout");
    parts.resize(shape.parts.size());
    std::transform(parts.begin(), parts.end(), shape.parts.begin(), parts.begin(), cutToShape);
    return tupleOf(std::move(parts));
}

} // namespace

std::int64_t CuteValue::asNumber() const
{
    // Brackets around one number are those of arithmetic.
    if (const Axis numbers = asNumbers().flat(); numbers.size() == 1)
        return numbers.front().size;
    throw InputError("one number is expected here");
}

const Modes& CuteValue::asNumbers() const
{
    if (kind != Kind::Numbers)
        throw InputError("a number, a shape or a stride is expected here");
    return modes;
}

CuteValue CuteValue::asLayout() const
{
    if (kind == Kind::Numbers)
        return layoutValue(compact(modes, false));
    if (kind == Kind::Swizzle)
        throw InputError(
            fmt::format("a swizzle needs a layout to act on, as in {} o (64,64):(64,1)", swizzles.front().text()));
    if (kind != Kind::Layout)
        throw InputError("a layout is expected here");
    return *this;
}

CuteValue composed(const CuteValues& chain)
{
    constexpr std::size_t mostSwizzles = 16;
    if (chain.size() == 2 && chain.front().kind == Kind::Layout && chain.back().kind == Kind::Numbers)
        return withModes(chain.front(), cutToShape(chain.front().modes, chain.back().modes));
    CuteValue result = chain.back().asLayout();
    for (auto outer = chain.rbegin() + 1; outer != chain.rend(); ++outer) {
        if (outer->kind == Kind::Layout) {
            result = withModes(*outer, composition(outer->modes, unswizzled(result)));
        } else if (outer->kind == Kind::Swizzle) {
            if (result.elementBytes && !result.swizzlesBytes && !result.swizzles.empty())
                throw InputError("swizzles on elements and on bytes cannot be combined");
            result.swizzles.push_back(outer->swizzles.front());
            result.swizzlesBytes = result.elementBytes != 0;
        } else if (outer->kind == Kind::Pointer) {
            result.elementBytes = outer->elementBytes;
            // A swizzle that acts before the pointer does not see its address.
            result.address = result.swizzles.empty() || result.swizzlesBytes ? outer->address : 0;
        } else if (const std::int64_t offset = outer->asNumber()) {
            if (!result.swizzles.empty())
                throw InputError("an offset can be added only before the first swizzle");
            result.offset += offset;
        }
    }
    if (result.swizzles.size() > mostSwizzles)
        throw InputError(fmt::format("a layout may have at most {} swizzles", mostSwizzles));
    return result;
}

std::optional<CuteValue> applyCuteName(std::string_view name, const CuteValues& arguments)
{
    for (const CuteName& known : cuteNames) {
        if (!isOneOf(name, known.names))
            continue;
        if (arguments.size() < known.least || arguments.size() > known.most)
            throw InputError(fmt::format("{} does not take {}", name, counted(arguments.size(), "argument")));
        return known.apply(arguments);
    }
    if (const int bytes = bytesOfTypeName(name))
        return CuteValue{.kind = Kind::Element, .elementBytes = bytes};
    return std::nullopt;
}

} // namespace coalescope::layout
