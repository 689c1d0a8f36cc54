#include "model/scenario/tilejson.h"

#include "model/frontends/layout/readlayout.h"
#include "model/memory/elementtype.h"
#include "model/scenario/inputjson.h"
#include "model/text/wording.h"

#include <cstdint>
#include <utility>
#include <vector>

namespace coalescope {

namespace {

Json recordedJson(const TileRequest& recorded)
{
    Json object;
    writeRequest(object, {recorded.instruction});
    object.erase("space");
    object.erase("addresses");
    object["times"] = recorded.times;
    for (int lane = 0; lane <= lastLane(recorded.mask); ++lane) {
        const bool isActive = recorded.mask & laneBit(lane);
        object["rows"].push_back(isActive ? Json(recorded.cells[lane].row) : Json());
        object["columns"].push_back(isActive ? Json(recorded.cells[lane].column) : Json());
    }
    return object;
}

TileRequest readRecorded(const JsonField& object)
{
    object.allowOnly({"op", "matrices", "width", "times", "rows", "columns"});
    TileRequest recorded{.instruction = readInstruction(object),
                         .times = static_cast<std::uint64_t>(object.intOr("times", 1, 1, 1 << 20))};
    recorded.instruction.space = Space::Shared;
    const std::vector<JsonField> rows = object["rows"].items();
    const std::vector<JsonField> columns = object["columns"].items();
    if (rows.size() != columns.size() || rows.size() > maxLanes)
        object["rows"].refuse("must list as many lanes as \"columns\", and at most 64");
    const auto position
        = [](const JsonField& field) { return static_cast<std::int32_t>(field.integer(0, mostTileElements)); };
    for (int lane = 0; lane < std::ssize(rows); ++lane) {
        if (rows[lane].isNull())
            continue;
        recorded.mask |= laneBit(lane);
        recorded.cells[lane] = {position(rows[lane]), position(columns[lane])};
    }
    if (!Request{recorded.instruction, recorded.mask}.addressingLanes())
        object["rows"].refuse("must have an active lane");
    return recorded;
}

Json useJson(const TileUse& use)
{
    if (use.recorded.empty())
        return use.isAssumed ? Json{{"assumed", use.text}} : Json(use.text);
    Json object{{"label", use.text}, {"sampled", use.isSampled}};
    for (const TileRequest& recorded : use.recorded)
        object["requests"].push_back(recordedJson(recorded));
    return object;
}

TileUse readUse(const JsonField& field)
{
    if (field.isText())
        return {field.text()};
    if (const auto assumed = field.find("assumed")) {
        field.allowOnly({"assumed"});
        return {.text = assumed->text(), .isAssumed = true};
    }
    field.allowOnly({"label", "sampled", "requests"});
    const std::vector<JsonField> requests = field["requests"].items();
    if (requests.empty() || requests.size() > mostRequestsOfUse)
        field["requests"].refuse("must list from 1 to " + counted(mostRequestsOfUse, "request"));
    TileUse use{field.textOr("label"), {}, field.booleanOr("sampled", false)};
    std::transform(requests.begin(), requests.end(), std::back_inserter(use.recorded), readRecorded);
    return use;
}

} // namespace

Json tileJson(const UserInput& input, const std::string&)
{
    const TileInput& tile = input.tile;
    Json object{{"layout", tile.layout}, {"type", tile.type}};
    if (!tile.shape.empty())
        object["shape"] = tile.shape;
    if (tile.space != Space::Shared)
        object["space"] = nameOf(tile.space);
    if (tile.base)
        object["base"] = tile.base;
    object["uses"] = Json::array();
    for (const TileUse& use : tile.uses)
        object["uses"].push_back(useJson(use));
    if (tile.showsBits)
        object["bits"] = true;
    if (const auto& origin = tile.origin)
        object["origin"] = {{"input", origin->input},
                            {"array", origin->array},
                            {"element_bytes", origin->elementBytes},
                            {"pitch", origin->pitch}};
    return object;
}

void readTile(const JsonField& object, UserInput& input)
{
    object.allowOnly({"layout", "type", "shape", "space", "base", "uses", "bits", "origin"});
    TileInput tile{.layout = object["layout"].text(),
                   .type = readElementType(object),
                   .base = object.intOr("base", 0, 0, 1 << 30),
                   .showsBits = object.booleanOr("bits", false)};
    if (const auto space = object.find("space"))
        tile.space = readSpace(*space);
    if (const auto shape = object.find("shape")) {
        for (const JsonField& side : shape->items())
            tile.shape.push_back(side.integer(1, mostTileElements));
    }
    if (const auto uses = object.find("uses")) {
        for (const JsonField& use : uses->items())
            tile.uses.push_back(readUse(use));
    }
    if (const auto origin = object.find("origin")) {
        origin->allowOnly({"input", "array", "element_bytes", "pitch"});
        tile.origin = {(*origin)["input"].text(), (*origin)["array"].text(),
                       origin->intOr("element_bytes", 1, 1, 1 << 30), (*origin)["pitch"].integer(1, 1 << 30)};
    }
    input.tile = std::move(tile);
}

} // namespace coalescope
