// The length of a row comes from the declaration or from the indices. How far an array of no declared size reaches is
// learnt by running warps: all of a small launch, and the first and last that do anything of a large one.

#include "model/workloads/findshapes.h"

#include "model/program/fold/warpends.h"
#include "model/program/run/launch.h"
#include "model/support/error.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <iterator>
#include <numeric>
#include <optional>
#include <utility>

namespace coalescope {

namespace {

constexpr std::uint64_t mostWarpsRunInFull = 64;
constexpr std::uint64_t mostRequestsOfAWarp = 20'000;
constexpr std::uint64_t mostRequestsRunInFull = 4'000;

/// How far the requests into one array go, in elements.
struct Reach {
    std::int64_t elements = 0;
    std::int64_t columns = 0;
    int narrowest = INT32_MAX; ///< of the instructions
};

class ReachFinder {
public:
    ReachFinder(const Kernel& kernel, const std::vector<ArrayShape>& shapes, const Job& job)
        : m_kernel(kernel)
        , m_shapes(shapes)
        , m_job(job)
        , m_reaches(shapes.size())
    {
    }

    std::vector<Reach> find() &&
    {
        const std::uint64_t last = lastBusyBlock();
        const auto warps = static_cast<std::uint64_t>(m_kernel.warpsPerBlock());
        visitEnds(0);
        if (last > 0)
            visitEnds(last);
        if (m_kernel.grid.volume() * warps > mostWarpsRunInFull)
            return std::move(m_reaches);
        for (std::uint64_t warp = 1; warp < m_kernel.grid.volume() * warps && m_requests < mostRequestsRunInFull;
             ++warp)
            visit(warp / warps, static_cast<int>(warp % warps), mostRequestsOfAWarp);
        return std::move(m_reaches);
    }

private:
    /// Returns whether the warp made a request.
    bool visit(std::uint64_t block, int warp, std::uint64_t most)
    {
        const std::uint64_t seen = visitEndsOfWarp(
            m_kernel, block, warp, most, [this](const IssuedRequest& issued) { note(issued); }, m_job);
        m_requests += seen;
        return seen > 0;
    }

    void visitEnds(std::uint64_t block)
    {
        visit(block, 0, mostRequestsOfAWarp);
        // The last warps may be idle, or busy with shared memory alone.
        const std::uint64_t enough = m_requests + mostRequestsRunInFull / 4;
        for (int warp = m_kernel.warpsPerBlock() - 1; warp > 0 && m_requests < enough; --warp)
            visit(block, warp, mostRequestsOfAWarp);
    }

    /// A guard such as `row < n` leaves the blocks at the far end of each axis idle.
    std::uint64_t lastBusyBlock()
    {
        Dim3 last{0, 0, 0};
        for (auto axis : {&Dim3::x, &Dim3::y, &Dim3::z}) {
            std::uint32_t idle = m_kernel.grid.*axis;
            for (std::uint32_t tried = idle - 1; idle - last.*axis > 1; tried = std::midpoint(last.*axis, idle)) {
                Dim3 at = last;
                at.*axis = tried;
                (visit(m_kernel.grid.indexOf(at), 0, 1) ? last.*axis : idle) = tried;
            }
        }
        return m_kernel.grid.indexOf(last);
    }

    void note(const IssuedRequest& issued)
    {
        if (issued.array < 0)
            return;
        const ArrayShape& shape = m_shapes[static_cast<std::size_t>(issued.array)];
        Reach& reach = m_reaches[static_cast<std::size_t>(issued.array)];
        const Request& request = issued.request;
        const LaneMask lanes = request.addressingLanes();
        reach.narrowest = std::min(reach.narrowest, request.instruction.width);

        std::int64_t farthest = 0;
        for (int lane : Lanes(lanes))
            farthest = std::max(farthest, static_cast<std::int64_t>(request.addresses[lane] - shape.start));
        reach.elements = std::max(
            reach.elements, farthest / shape.elementBytes + (request.instruction.width - 1) / shape.elementBytes + 1);

        // Only a row that is not full yet can have padding.
        for (int lane : Lanes(shape.form == ArrayShape::Form::Matrix && reach.columns < shape.columns ? lanes : 0))
            reach.columns = std::max(
                reach.columns,
                shape.cellAt(request.addresses[lane] + static_cast<Address>(request.instruction.width - 1)).column + 1);
    }

    const Kernel& m_kernel;
    const std::vector<ArrayShape>& m_shapes;
    const Job& m_job;
    std::vector<Reach> m_reaches; ///< by array
    std::uint64_t m_requests = 0;
};

ArrayShape shapeAsWritten(const ArrayInfo& array)
{
    constexpr int widestCell = 32;
    ArrayShape shape{array.name, array.space, array.origin, array.start, array.elementBytes};
    const std::int64_t elements
        = std::accumulate(array.extents.begin(), array.extents.end(), std::int64_t{1}, std::multiplies<>());
    const std::int64_t bytes = array.extents.empty() ? 0 : elements * array.elementBytes;

    // A struct with too many fields to name is drawn word by word.
    const bool isWords = array.fields.empty() && array.elementBytes > widestCell;
    if (isWords)
        shape.elementBytes = 4;
    if (bytes > 0)
        shape.source = ArrayShape::Source::Declared;

    const std::int64_t pitch = array.extents.size() > 1 ? array.extents.back() * array.elementBytes : array.pitchBytes;
    if (pitch > shape.elementBytes && pitch % shape.elementBytes == 0 && (bytes == 0 || pitch < bytes)) {
        shape.form = ArrayShape::Form::Matrix;
        shape.columns = pitch / shape.elementBytes;
        shape.rows = (bytes + pitch - 1) / pitch;
    } else {
        shape.columns = bytes / shape.elementBytes;
    }
    return shape;
}

/// The shape is that of memory, so it follows the array's padding and transposing.
void followRelayout(ArrayShape& shape, const Relayout& relayout)
{
    for (const Relayout::Step& step : relayout.steps) {
        if (shape.form != ArrayShape::Form::Matrix || step.width != shape.columns)
            continue;
        if (step.kind == Relayout::Step::Kind::Pad)
            shape.columns += step.count;
        else if (step.count == shape.rows)
            std::swap(shape.rows, shape.columns);
    }
}

/// A stencil leaves the last row or column or two alone, and an argument says how many there are.
std::optional<std::int64_t> argumentNear(std::int64_t touched, const Kernel& kernel)
{
    std::optional<std::int64_t> nearest;
    for (const Parameter& parameter : kernel.parameters) {
        const bool isNear = parameter.kind == Parameter::Kind::Argument && parameter.value >= touched
            && parameter.value <= touched + std::min<std::int64_t>(touched / 8, 2);
        if (isNear)
            nearest = std::min(nearest.value_or(parameter.value), parameter.value);
    }
    return nearest;
}

/// Columns that go unused are padding only if something says so. They may also be beyond a small launch.
std::int64_t paddingOf(const ArrayShape& shape, std::int64_t used, const Kernel& kernel)
{
    const bool isSlack = shape.space == Space::Shared && used % 4 == 0 && 4 * (shape.columns - used) <= used;
    const std::int64_t width = isSlack ? used : argumentNear(used, kernel).value_or(shape.columns);
    return used > 1 ? std::max<std::int64_t>(shape.columns - width, 0) : 0;
}

void complete(ArrayShape& shape, const Reach& reach, const ArrayInfo& array, const Kernel& kernel)
{
    const bool isSized = shape.source == ArrayShape::Source::Declared;
    if (shape.form == ArrayShape::Form::Matrix) {
        shape.padding = paddingOf(shape, reach.columns, kernel);
        const std::int64_t rowsTouched = (reach.elements + shape.columns - 1) / shape.columns;
        if (!isSized)
            shape.rows = argumentNear(rowsTouched, kernel).value_or(rowsTouched);
        if (shape.rows > 1)
            return;
        shape = {shape.name, shape.space, shape.origin, shape.start, shape.elementBytes};
    }
    if (!isSized)
        shape.columns = reach.elements;
    if (!array.fields.empty() && reach.narrowest < array.elementBytes) {
        shape.form = ArrayShape::Form::Fields;
        shape.fields = array.fields;
        shape.rows = std::ssize(array.fields);
    }
}

/// A name may hold an x, so a sign that stands apart is looked for first.
std::optional<std::pair<std::string_view, std::string_view>> sidesOf(std::string_view text)
{
    for (const std::string_view sign : {"×", " x ", "*", ",", "x", "X"}) {
        if (const std::size_t at = text.find(sign, 1); at != std::string_view::npos)
            return std::pair(trimmed(text.substr(0, at)), trimmed(text.substr(at + sign.size())));
    }
    return std::nullopt;
}

std::int64_t lengthOf(std::string_view side, const std::string& array, const Kernel& kernel)
{
    constexpr std::int64_t longestSide = std::int64_t{1} << 31;
    std::optional<std::int64_t> length = parseInteger(side);
    for (const Parameter& parameter : kernel.parameters)
        length = parameter.name == side ? parameter.value : length;
    if (!length)
        throw InputError(fmt::format("the shape of {} names {}, which is no parameter", array, inQuotes(side)));
    if (*length < 1 || *length > longestSide)
        throw InputError(fmt::format("each side of the shape of {} must be from 1 to {}", array, grouped(longestSide)));
    return *length;
}

void overrule(ArrayShape& shape, std::string_view text, const Kernel& kernel)
{
    checkShapeText(text);
    const auto [rows, columns] = *sidesOf(text);
    shape = {shape.name, shape.space, shape.origin, shape.start, shape.elementBytes};
    shape.source = ArrayShape::Source::Given;
    shape.rows = lengthOf(rows, shape.name, kernel);
    shape.columns = lengthOf(columns, shape.name, kernel);
    shape.form = shape.rows > 1 ? ArrayShape::Form::Matrix : ArrayShape::Form::Strip;
}

} // namespace

void checkShapeText(std::string_view text)
{
    const auto isSide = [](std::string_view side) {
        const auto isOfName = [](unsigned char c) { return std::isalnum(c) || c == '_' || c == '.'; };
        const bool isNumber = side.find_first_not_of("0123456789") == std::string_view::npos;
        return !side.empty() && std::all_of(side.begin(), side.end(), isOfName)
            && (isNumber ? parseInteger(side) > 0 : side.front() > '9');
    };
    if (const auto sides = sidesOf(text); !sides || !isSide(sides->first) || !isSide(sides->second))
        throw InputError(inQuotes(text) + " is no shape: write ROWSxCOLUMNS, such as 16x32 or n x n");
}

std::vector<ArrayShape> findShapes(const Kernel& kernel, const GivenShapes& given, const Job& job)
{
    std::vector<ArrayShape> shapes;
    std::transform(kernel.arrays.begin(), kernel.arrays.end(), std::back_inserter(shapes), shapeAsWritten);
    for (ArrayShape& shape : shapes) {
        for (const AddressMove& move : kernel.moves) {
            if (move.name == shape.name)
                followRelayout(shape, move.relayout);
        }
    }
    const std::vector<Reach> reaches = ReachFinder(kernel, shapes, job).find();
    for (std::size_t i = 0; i < shapes.size(); ++i) {
        complete(shapes[i], reaches[i], kernel.arrays[i], kernel);
        if (const auto text = given.find(shapes[i].name); text != given.end()) {
            overrule(shapes[i], text->second, kernel);
            shapes[i].isTooSmall = reaches[i].elements > shapes[i].rows * shapes[i].columns;
        }
    }
    return shapes;
}

} // namespace coalescope
