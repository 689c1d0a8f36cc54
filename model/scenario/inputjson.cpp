#include "model/scenario/inputjson.h"

#include "model/json/dim3json.h"
#include "model/memory/elementtype.h"
#include "model/support/paths.h"
#include "model/text/wording.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <charconv>
#include <limits>

namespace coalescope {
namespace {

std::optional<Dim3> findDim3(const JsonField& object, std::string_view key, std::uint32_t least)
{
    const auto field = object.find(key);
    return field ? std::optional(dim3Of(*field, least)) : std::nullopt;
}

template <typename Access>
void writeAccessKind(Json& object, const Access& access)
{
    object["space"] = nameOf(access.space);
    object["op"] = Instruction{access.space, access.operation, 16, access.matrices}.verb();
    if (access.matrices)
        object["matrices"] = access.matrices;
}

template <typename Access>
void readAccessKind(const JsonField& object, Access& access)
{
    if (const auto space = object.find("space"))
        access.space = readSpace(*space);
    if (const auto op = object.find("op")) {
        const int choice = op->choice({"load", "store", "atomic", "ldmatrix", "stmatrix"});
        access.operation = allOperations.at(choice % 3);
        access.matrices = choice < 3 ? 0 : object.intOr("matrices", 4, 1, 4);
    }
}

/// Other programs read JSON numbers as doubles, which would round a large address.
Json addressJson(Address address)
{
    return address >> 53 ? Json(fmt::format("{:#x}", address)) : Json(address);
}

Address readAddress(const JsonField& field)
{
    if (field.value().is_number_unsigned())
        return field.value().get<Address>();
    if (const std::string text = field.isText() ? field.text() : ""; text.starts_with("0x")) {
        Address address = 0;
        const auto [end, status] = std::from_chars(text.data() + 2, text.data() + text.size(), address, 16);
        if (status == std::errc() && end == text.data() + text.size())
            return address;
    }
    return static_cast<Address>(field.integer());
}

Json addressesJson(const ThreadAddresses& addresses)
{
    Json list = Json::array();
    for (const auto& address : addresses)
        list.push_back(address ? addressJson(*address) : Json());
    return list;
}

ThreadAddresses readAddresses(const JsonField& field, std::size_t most)
{
    ThreadAddresses addresses;
    for (const JsonField& item : field.items())
        addresses.push_back(item.isNull() ? std::nullopt : std::optional(readAddress(item)));
    if (addresses.size() > most)
        field.refuse(fmt::format("may list at most {} addresses", grouped(most)));
    return addresses;
}

/// A list of lines, so that the file is readable and diffs well. Very many would be too many values to read.
Json linesJson(std::string_view text)
{
    constexpr std::ptrdiff_t mostListedLines = 50'000;
    if (std::count(text.begin(), text.end(), '\n') > mostListedLines)
        return text;
    Json lines = Json::array();
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find('\n', start), text.size());
        lines.push_back(text.substr(start, end - start));
        start = end + 1;
    }
    return lines;
}

std::string readLines(const JsonField& object, std::string_view key)
{
    const auto field = object.find(key);
    if (!field || field->isText())
        return object.textOr(key);
    std::string text;
    for (const JsonField& line : field->items())
        text += line.text() + '\n';
    return text.substr(0, text.size() - 1);
}

std::map<std::string, std::string> textsByName(const JsonField& object, std::string_view key)
{
    std::map<std::string, std::string> texts;
    if (const auto field = object.find(key)) {
        for (const auto& [name, text] : field->members())
            texts[name] = text.text();
    }
    return texts;
}

Json contentsJson(const ArrayContents& contents)
{
    switch (contents.kind) {
    case ArrayContents::Kind::Formula: return {{"formula", contents.formula}};
    case ArrayContents::Kind::Random: return {{"seed", contents.seed}, {"low", contents.low}, {"high", contents.high}};
    case ArrayContents::Kind::List: break;
    }
    return {{"values", contents.values}};
}

ArrayContents readContents(const JsonField& object)
{
    object.allowOnly({"formula", "seed", "low", "high", "values"});
    ArrayContents contents;
    if (const auto formula = object.find("formula")) {
        contents.formula = formula->text();
    } else if (const auto values = object.find("values")) {
        contents.kind = ArrayContents::Kind::List;
        for (const JsonField& value : values->items())
            contents.values.push_back(value.integer());
    } else {
        contents.kind = ArrayContents::Kind::Random;
        contents.seed = static_cast<std::uint64_t>(object["seed"].integer());
        contents.low = object["low"].integer();
        contents.high = object["high"].integer(contents.low, std::numeric_limits<std::int64_t>::max());
    }
    return contents;
}

void writeOptions(Json& object, const KernelOptions& options)
{
    if (!options.kernelName.empty())
        object["name"] = options.kernelName;
    if (options.grid)
        object["grid"] = dim3Json(*options.grid);
    if (options.block)
        object["block"] = dim3Json(*options.block);
    for (const auto& [name, value] : options.values) {
        const auto number = parseInteger(value);
        object["set"][name] = number && std::to_string(*number) == value ? Json(*number) : Json(value);
    }
    for (const auto& [name, contents] : options.contents)
        object["contents"][name] = contentsJson(contents);
    if (options.dynamicSharedBytes)
        object["shared_bytes"] = *options.dynamicSharedBytes;
    if (options.merge)
        object["merge"] = true;
    for (const auto& [name, shape] : options.shapes)
        object["shapes"][name] = shape;
    for (const auto& [name, how] : options.relayouts)
        object["relayout"][name] = how;
}

KernelOptions readOptions(const JsonField& object)
{
    KernelOptions options{object.textOr("name"), findDim3(object, "grid", 1), findDim3(object, "block", 1)};
    if (const auto values = object.find("set")) {
        for (const auto& [name, value] : values->members())
            options.values[name] = value.isText() ? value.text() : std::to_string(value.integer());
    }
    if (const auto contents = object.find("contents")) {
        for (const auto& [name, value] : contents->members())
            options.contents[name] = readContents(value);
    }
    if (const auto bytes = object.find("shared_bytes"))
        options.dynamicSharedBytes = static_cast<std::uint64_t>(bytes->integer(0, INT32_MAX));
    options.merge = object.booleanOr("merge", false);
    options.shapes = textsByName(object, "shapes");
    options.relayouts = textsByName(object, "relayout");
    return options;
}

} // namespace

Space readSpace(const JsonField& field)
{
    return allSpaces.at(field.choice({"global", "shared", "constant", "local"}));
}

std::string readElementType(const JsonField& object)
{
    std::string type = object.textOr("type", "float");
    if (!findElementType(type))
        object["type"].refuse("is not an element type: " + inQuotes(type));
    return type;
}

Json patternJson(const UserInput& input, const std::string&)
{
    Json object;
    writeAccessKind(object, input.pattern);
    object["type"] = input.pattern.type;
    object["index"] = input.pattern.index;
    if (!input.pattern.when.empty())
        object["when"] = input.pattern.when;
    if (input.pattern.base)
        object["base"] = input.pattern.base;
    writeOptions(object, input.patternOptions);
    return object;
}

void readPattern(const JsonField& object, UserInput& input)
{
    object.allowOnly({"space", "op", "matrices", "type", "index", "when", "base", "grid", "block", "set", "contents",
                      "name", "merge", "shapes", "relayout"});
    readAccessKind(object, input.pattern);
    input.pattern.type = readElementType(object);
    input.pattern.index = object["index"].text();
    input.pattern.when = object.textOr("when");
    if (const auto base = object.find("base"))
        input.pattern.base = base->integer();
    input.patternOptions = readOptions(object);
}

Json lanesJson(const UserInput& input, const std::string&)
{
    const LanesInput& lanes = input.lanes;
    Json object;
    writeAccessKind(object, lanes);
    object["type"] = lanes.type;
    object["addresses"] = addressesJson(lanes.addresses);
    for (const auto& [thread, address] : lanes.parked)
        object["parked"][std::to_string(thread)] = addressJson(address);
    return object;
}

void readLanes(const JsonField& object, UserInput& input)
{
    object.allowOnly({"space", "op", "matrices", "type", "addresses", "parked"});
    LanesInput lanes{.type = readElementType(object),
                     .addresses = readAddresses(object["addresses"], mostListedThreads)};
    readAccessKind(object, lanes);
    if (const auto parked = object.find("parked")) {
        for (const auto& [thread, address] : parked->members()) {
            const auto number = parseInteger(thread);
            if (!number || *number < 0)
                address.refuse("must be named by a thread number");
            lanes.parked[static_cast<std::size_t>(*number)] = readAddress(address);
        }
    }
    input.lanes = std::move(lanes);
}

Json kernelJson(const UserInput& input, const std::string& folder)
{
    Json object = Json::object();
    if (!input.sourcePath.empty())
        object["path"] = relativePath(input.sourcePath, folder);
    writeOptions(object, input.kernelOptions);
    for (const auto& [name, text] : input.kernelOptions.context.defines)
        object["defines"][name] = text;
    object["source"] = linesJson(input.source);
    // As one string each, for nobody edits them here.
    for (const auto& [path, text] : input.kernelOptions.context.headers)
        object["headers"][path] = text;
    return object;
}

void readKernel(const JsonField& object, UserInput& input)
{
    object.allowOnly({"path", "source", "name", "grid", "block", "set", "contents", "merge", "shared_bytes", "defines",
                      "headers", "shapes", "relayout"});
    input.source = readLines(object, "source");
    input.sourcePath = object.textOr("path");
    input.kernelOptions = readOptions(object);
    input.kernelOptions.context = {textsByName(object, "headers"), textsByName(object, "defines")};
}

Json traceJson(const UserInput& input, const std::string& folder)
{
    const TraceInput& trace = input.trace;
    Json object = Json::object();
    if (!trace.path.empty())
        object["path"] = relativePath(trace.path, folder);
    if (!trace.text.empty())
        object["text"] = linesJson(trace.text);
    const TraceFilter& filter = trace.filter;
    if (!filter.kernel.empty())
        object["kernel"] = filter.kernel;
    if (filter.space)
        object["space"] = nameOf(*filter.space);
    if (filter.operation)
        object["op"] = nameOf(*filter.operation);
    if (filter.block)
        object["block"] = dim3Json(*filter.block);
    if (filter.warp)
        object["warp"] = *filter.warp;
    if (!trace.relayout.empty())
        object["relayout"] = trace.relayout;
    return object;
}

void readTrace(const JsonField& object, UserInput& input)
{
    object.allowOnly({"path", "text", "kernel", "space", "op", "block", "warp", "relayout"});
    TraceInput trace{
        object.textOr("path"), readLines(object, "text"), {object.textOr("kernel")}, object.textOr("relayout")};
    if (const auto space = object.find("space"))
        trace.filter.space = readSpace(*space);
    if (const auto op = object.find("op"))
        trace.filter.operation = allOperations.at(op->choice({"load", "store", "atomic"}));
    trace.filter.block = findDim3(object, "block", 0);
    if (object.find("warp"))
        trace.filter.warp = static_cast<std::uint32_t>(object.intOr("warp", 0, 0, std::numeric_limits<int>::max()));
    input.trace = std::move(trace);
}

void writeRequest(Json& object, const Request& request)
{
    writeAccessKind(object, request.instruction);
    object["width"] = request.instruction.width;
    ThreadAddresses addresses(request.mask ? static_cast<std::size_t>(lastLane(request.mask)) + 1 : 0);
    for (int lane : Lanes(request.mask))
        addresses[lane] = request.addresses[lane];
    object["addresses"] = addressesJson(addresses);
}

Instruction readInstruction(const JsonField& object)
{
    Instruction instruction;
    readAccessKind(object, instruction);
    instruction.width = object.intOr("width", 4, 1, 32);
    return instruction;
}

Request readRequest(const JsonField& object)
{
    Request request{readInstruction(object)};
    const ThreadAddresses addresses = readAddresses(object["addresses"], maxLanes);
    for (int lane = 0; lane < static_cast<int>(addresses.size()); ++lane) {
        request.mask |= addresses[lane] ? laneBit(lane) : 0;
        request.addresses[lane] = addresses[lane].value_or(0);
    }
    return request;
}

} // namespace coalescope
