#include "model/analysis/bankmap.h"

#include "model/analysis/storedshape.h"
#include "model/memory/bankrules.h"
#include "model/support/error.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace coalescope {

namespace {

/// All lines if they are few. Otherwise a stretch around those that are touched, or only these.
std::vector<std::int64_t> linesToDraw(const std::set<std::int64_t>& touched, std::int64_t count)
{
    constexpr std::int64_t fewest = 8;
    constexpr std::int64_t most = 40;
    std::int64_t first = std::min<std::int64_t>(*touched.begin(), 0);
    std::int64_t end = std::max(*touched.rbegin() + 1, count);
    if (end - first > most) {
        first = floorDivided(*touched.begin(), fewest) * fewest;
        end = std::max(*touched.rbegin() + 1, std::min(first + fewest, count));
    }
    if (end - first > most)
        return {touched.begin(), touched.end()};
    std::vector<std::int64_t> lines(static_cast<std::size_t>(end - first));
    std::iota(lines.begin(), lines.end(), first);
    return lines;
}

void addLoads(BankMap& map)
{
    const Service& service = map.service;
    std::vector<int> passes(service.turns.size());
    for (const Wavefront& wavefront : service.wavefronts)
        ++passes[static_cast<std::size_t>(wavefront.turn)];
    const auto worst = std::max_element(passes.begin(), passes.end()) - passes.begin();
    map.group = service.turns[static_cast<std::size_t>(worst)].lanes;

    const int together = std::max(map.cellBytes / service.bankRule->bankBytes, 1);
    for (int bank = 0; bank < service.bankRule->banks; bank += together)
        map.loads.push_back({bank});
    std::map<int, int> wordsOfBank;
    for (const Wavefront& wavefront : service.wavefronts) {
        for (const BankVisit& visit : wavefront.turn == worst ? wavefront.visits : std::vector<BankVisit>()) {
            BankMap::Load& load = map.loads[static_cast<std::size_t>(visit.bank / together)];
            load.words = std::max(load.words, ++wordsOfBank[visit.bank]);
            load.lanes |= visit.lanes;
        }
    }
}

void addCells(BankMap& map, const ArrayShape& shape)
{
    const BankRule& rule = *map.service.bankRule;
    const Request& request = map.service.request;
    const std::int64_t pitch = shape.columns * shape.elementBytes;
    std::map<ArrayCell, LaneMask> lanesOfCell;
    std::set<std::int64_t> rows;
    std::set<std::int64_t> columns;
    for (int lane : Lanes(request.addressingLanes())) {
        const auto offset = static_cast<std::int64_t>(request.addresses[lane] - shape.start);
        const std::int64_t row = floorDivided(offset, pitch);
        const ArrayCell cell{row, (offset - row * pitch) / map.cellBytes};
        lanesOfCell[cell] |= laneBit(lane);
        rows.insert(cell.row);
        columns.insert(cell.column);
    }
    map.rows = linesToDraw(rows, shape.rows);
    map.columns = linesToDraw(columns, pitch / map.cellBytes);
    map.isWhole = std::ssize(map.rows) >= shape.rows && std::ssize(map.columns) >= pitch / map.cellBytes;
    for (const std::int64_t row : map.rows) {
        for (const std::int64_t column : map.columns) {
            const Address address = shape.start + static_cast<Address>(row * pitch + column * map.cellBytes);
            const bool isPadding = column * map.cellBytes >= (shape.columns - shape.padding) * shape.elementBytes;
            map.cells.push_back({address, banks::bankOf(rule, address), lanesOfCell[{row, column}], isPadding});
        }
    }
    for (std::int64_t& column : map.columns)
        column = column * map.cellBytes / shape.elementBytes;
}

} // namespace

BankMap bankMapOf(const Exhibit& exhibit, const Job& job)
{
    const Shown& shown = exhibit.shown;
    if (shown.request().instruction.space != Space::Shared)
        throw InputError("this view is for shared memory, and the access goes to "
                         + std::string(nameOf(shown.request().instruction.space)) + " memory");
    BankMap map{exhibit.role, exhibit.gpu, shown.tile ? shown.values : shown.label,
                serveRequest(exhibit.workload->gpu(), shown.request())};
    if (!shown.tile && !shown.values.empty())
        map.code += ", " + shown.values;

    const BankRule& rule = *map.service.bankRule;
    ArrayShape shape = storedShapeOf(exhibit, job);
    if (shape.form == ArrayShape::Form::Matrix && shape.columns > 0)
        map.bytes = static_cast<std::uint64_t>(shape.rows * shape.columns * shape.elementBytes);
    else
        shape = {.start = alignDown(shape.start, rule.banks * rule.bankBytes),
                 .elementBytes = rule.bankBytes,
                 .columns = rule.banks};

    const int piece = std::max(shown.request().instruction.width, rule.bankBytes);
    map.cellBytes = static_cast<int>(std::gcd(std::gcd(shape.columns, shape.padding) * shape.elementBytes, piece));
    addCells(map, shape);
    addLoads(map);
    return map;
}

} // namespace coalescope
