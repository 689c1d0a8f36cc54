#include "model/relayout/relayout.h"

#include "model/support/error.h"
#include "model/text/wording.h"
#include "model/text/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

namespace coalescope {

namespace {

using StepKind = Relayout::Step::Kind;

std::int64_t remainderOf(std::int64_t a, std::int64_t b)
{
    return (a % b + b) % b;
}

/// Empty unless the text is only numbers with these marks between them.
std::vector<std::int64_t> numbersBetween(std::string text, std::string_view marks)
{
    constexpr std::int64_t largest = 1 << 24;
    std::replace_if(text.begin(), text.end(), [&](char c) { return marks.find(c) != std::string_view::npos; }, ' ');
    std::vector<std::int64_t> numbers;
    for (const std::string_view word : wordsOf(text)) {
        const std::optional<std::int64_t> number = parseInteger(word);
        if (!word.empty() && (!number || *number > largest || *number < -largest))
            return {};
        if (number)
            numbers.push_back(*number);
    }
    return numbers;
}

Relayout::Step parseStep(std::string_view text)
{
    const std::string_view name = trimmed(text.substr(0, text.find(':')));
    const std::string given(text.substr(std::min(text.find(':'), text.size() - 1) + 1));
    if (const auto numbers = numbersBetween(given, "@");
        name == "pad" && std::ssize(numbers) == 1 + holdsText(given, "@")) {
        if (numbers.size() == 2 && numbers.back() < 1)
            throw InputError("the width after @ must be at least 1");
        return {StepKind::Pad, numbers.front(), numbers.size() == 2 ? numbers.back() : 0};
    }
    if (const auto numbers = numbersBetween(given, ",<>"); name == "swizzle" && numbers.size() == 3)
        return {StepKind::Swizzle, 0, 0, checkedSwizzle(numbers[0], numbers[1], numbers[2])};
    const std::size_t bracket = std::min(text.find('<'), text.size());
    if (const auto numbers = numbersBetween(std::string(text.substr(bracket)), ",<>");
        isOneOf(text.substr(0, bracket), "Sw Swizzle") && numbers.size() == 3)
        return {StepKind::Swizzle, 0, 0, checkedSwizzle(numbers[0], numbers[1], numbers[2])};
    if (const auto numbers = numbersBetween(given, "x");
        name == "transpose" && numbers.size() == 2 && std::min(numbers[0], numbers[1]) > 0)
        return {StepKind::Transpose, numbers[0], numbers[1]};
    throw InputError(inQuotes(text)
                     + " is no change of layout: write pad:N, pad:N@WIDTH, swizzle:B,M,S or transpose:ROWSxCOLUMNS");
}

std::int64_t movedAddress(const AddressMove& move, std::int64_t address)
{
    const std::int64_t offset = address - move.start;
    const std::int64_t within = remainderOf(offset, move.elementBytes);
    const auto place = static_cast<Address>(move.relayout.placeOf((offset - within) / move.elementBytes));
    return static_cast<std::int64_t>(static_cast<Address>(move.start + within)
                                     + place * static_cast<Address>(move.elementBytes));
}

} // namespace

std::int64_t Relayout::placeOf(std::int64_t element) const
{
    for (const Step& step : steps) {
        if (step.kind == StepKind::Swizzle) {
            element = step.swizzle.apply(element);
        } else if (step.kind == StepKind::Pad) {
            const auto row = static_cast<Address>((element - remainderOf(element, step.width)) / step.width);
            element = static_cast<std::int64_t>(static_cast<Address>(element) + row * static_cast<Address>(step.count));
        } else {
            const std::int64_t within = remainderOf(element, step.count * step.width);
            element += within % step.width * step.count + within / step.width - within;
        }
    }
    return element;
}

Relayout Relayout::withRowsOf(std::int64_t width) const
{
    Relayout complete = *this;
    for (Step& step : complete.steps) {
        if (step.kind == StepKind::Transpose)
            width = step.count;
        if (step.kind != StepKind::Pad)
            continue;
        if (step.width == 0 && width == 0)
            throw InputError(fmt::format("the length of its rows is not known: write pad:{}@WIDTH", step.count));
        step.width = step.width ? step.width : width;
        if (step.width + step.count < 1)
            throw InputError(fmt::format("a row of {} cannot lose {}", step.width, -step.count));
        width += step.width == width ? step.count : 0;
    }
    return complete;
}

std::int64_t Relayout::lengthFor(std::int64_t elements) const
{
    constexpr std::int64_t longest = std::int64_t{1} << 36;
    for (const Step& step : steps) {
        elements = std::min(elements, longest);
        if (step.kind == StepKind::Pad)
            elements += elements / step.width * step.count;
        else if (step.kind == StepKind::Transpose)
            elements = roundedUp(elements, step.count * step.width);
        else if (step.swizzle.bits > 0)
            elements = roundedUp(elements, std::int64_t{1} << (step.swizzle.targetBit() + step.swizzle.bits));
    }
    return std::min(elements, longest);
}

Relayout parseRelayout(std::string_view text)
{
    constexpr std::size_t mostSteps = 16;
    Relayout relayout;
    for (std::size_t begin = 0; begin <= text.size();) {
        const std::size_t end = std::min(text.find('+', begin), text.size());
        if (relayout.steps.size() == mostSteps)
            throw LimitError(fmt::format("a change of layout may have at most {} steps", mostSteps));
        relayout.steps.push_back(parseStep(trimmed(text.substr(begin, end - begin))));
        begin = end + 1;
    }
    return relayout;
}

LaneMask moveAddresses(Request& request, std::span<const AddressMove> moves)
{
    LaneMask torn = 0;
    for (int lane : Lanes(request.addressingLanes())) {
        const auto address = static_cast<std::int64_t>(request.addresses[lane]);
        const auto move = std::find_if(moves.begin(), moves.end(), [&](const AddressMove& each) {
            return each.space == request.instruction.space && address >= each.first
                && address <= each.last - request.instruction.width + 1;
        });
        if (move == moves.end())
            continue;
        const auto moved = static_cast<Address>(movedAddress(*move, address));
        for (int byte = move->elementBytes; byte < request.instruction.width; byte += move->elementBytes) {
            if (static_cast<Address>(movedAddress(*move, address + byte)) != moved + static_cast<Address>(byte))
                torn |= laneBit(lane);
        }
        request.addresses[lane] = moved;
    }
    return torn;
}

} // namespace coalescope
