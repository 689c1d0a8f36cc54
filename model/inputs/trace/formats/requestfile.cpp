#include "model/inputs/trace/formats/formats.h"
#include "model/inputs/trace/records/cursor.h"
#include "model/json/dim3json.h"
#include "model/json/jsonfield.h"
#include "model/text/textfile.h"
#include "model/text/wording.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

namespace coalescope::tracing {
namespace {

constexpr std::size_t longestRequestLine = std::size_t{1} << 20;

bool isRequestComment(std::string_view line)
{
    return line.starts_with('#') || line.starts_with("//");
}

/// Whether a bracket or a string is still open at the end.
bool stopsMidway(std::string_view json)
{
    int depth = 0;
    bool inString = false;
    for (std::size_t at = 0; at < json.size(); ++at) {
        const char c = json[at];
        inString ^= c == '"';
        if (inString)
            at += c == '\\' ? 1 : 0;
        else if (c == '{')
            ++depth;
        else if (c == '}')
            --depth;
    }
    return depth > 0;
}

Instruction instructionOf(const JsonField& request)
{
    const int op = request["op"].choice({"load", "store", "atomic", "ldmatrix", "stmatrix"});
    const bool matrix = op >= static_cast<int>(allOperations.size());
    Instruction instruction{Space::Shared, allOperations[static_cast<std::size_t>(op) % allOperations.size()], 16};
    if (!matrix || request.find("space"))
        instruction.space = allSpaces[request["space"].choice({"global", "shared", "constant", "local"})];
    if (!matrix || request.find("width"))
        instruction.width = static_cast<int>(request["width"].integer(1, 1024));
    if (matrix)
        instruction.matrices = static_cast<int>(request["matrices"].integer(1, 4));
    else if (request.intOr("matrices", 0, 0, 4))
        request["matrices"].refuse("is for ldmatrix and stmatrix only");
    return instruction;
}

std::optional<Address> addressOf(const Json& value)
{
    if (value.is_number_unsigned())
        return value.get<Address>();
    if (value.is_number_float()) {
        // Past 2^53, a number with a point has lost digits.
        const auto number = value.get<double>();
        const bool whole = number >= 0 && number < 0x1p53 && number == std::floor(number);
        return whole ? std::optional(static_cast<Address>(number)) : std::nullopt;
    }
    if (!value.is_string())
        return std::nullopt;
    const std::string_view text = trimmed(value.get_ref<const std::string&>());
    const bool hex = text.starts_with("0x") || text.starts_with("0X");
    Address address = 0;
    const auto [end, status]
        = std::from_chars(text.data() + (hex ? 2 : 0), text.data() + text.size(), address, hex ? 16 : 10);
    if (status == std::errc() && end == text.data() + text.size())
        return std::optional(address);
    return std::nullopt;
}

void readLanes(const JsonField& addresses, Request& request)
{
    if (!addresses.value().is_array())
        addresses.refuse("must be a list");
    int lane = -1;
    for (const Json& value : addresses.value()) {
        ++lane;
        if (value.is_null())
            continue;
        if (lane >= maxLanes)
            throw InputError(fmt::format("lane {} is active, but no warp has more than {} lanes", lane, maxLanes));
        const std::optional<Address> address = addressOf(value);
        if (!address) {
            throw InputError(fmt::format("the address of lane {}, {}, must be a whole number of bytes from 0 up, hex "
                                         "such as \"0x18\", or null",
                                         lane, inQuotes(value.is_string() ? value.get<std::string>() : value.dump())));
        }
        request.mask |= laneBit(lane);
        request.addresses[lane] = *address;
    }
}

std::uint32_t idOf(const JsonField& field)
{
    return static_cast<std::uint32_t>(field.integer(0, std::numeric_limits<std::uint32_t>::max()));
}

Dim3 blockOf(const JsonField& field)
{
    return field.value().is_array() ? dim3Of(field, 0) : Dim3{idOf(field), 0, 0};
}

std::string nameIn(const JsonField& request, std::string_view key)
{
    const auto field = request.find(key);
    return field && field->value().is_number() ? field->value().dump() : request.textOr(key);
}

class RequestFileReader : public Reader {
public:
    void parse(const Line& line, Batch& batch) const override
    {
        // Files that were joined have a BOM in the middle.
        const std::string_view text = withoutBom(line.text);
        if (trimmed(text).empty() || isRequestComment(trimmed(text)) || text == "\x1A")
            return;
        if (text.size() > longestRequestLine)
            throw InputError("the line is longer than " + byteSize(longestRequestLine));
        if (!line.finished && stopsMidway(text))
            return batch.notes.add(unfinishedLines, line.number);

        const Json json = parseJson(validUtf8(text));
        const JsonField fields(json);
        Request request{instructionOf(fields)};
        readLanes(fields["addresses"], request);
        Issuer issuer;
        if (const auto block = fields.find("block"))
            issuer.block = blockOf(*block);
        if (const auto warp = fields.find("warp"))
            issuer.warp = idOf(*warp);
        const std::string_view label = batch.keep(nameIn(fields, "label"));
        const std::string_view kernel = batch.keep(nameIn(fields, "kernel"));

        if (!request.addressingLanes()) {
            batch.sawIdleRequest = true;
            return;
        }
        Record& record = batch.add(line);
        record.request = request;
        record.issuer = issuer;
        record.label = label;
        record.kernel = KernelName::of(kernel);
    }
};

bool looksLikeRequest(const Json& value)
{
    return value.is_object() && (value.contains("addresses") || (value.contains("op") && value.contains("space")));
}

std::optional<Json> jsonIfValid(std::string_view text)
{
    try {
        return parseJson(validUtf8(text));
    } catch (const InputError&) {
        return std::nullopt;
    }
}

bool isRequestFile(std::string_view head, bool)
{
    while (isRequestComment(firstLineOf(head)))
        head = trimmed(head).substr(firstLineOf(head).size());
    const std::string_view line = firstLineOf(head);
    if (!line.starts_with('{') && !line.starts_with('['))
        return false;
    if (const auto first = jsonIfValid(line); first && first->is_object())
        return looksLikeRequest(*first);
    if (const auto whole = jsonIfValid(head)) {
        const Json& first = whole->is_array() && !whole->empty() ? whole->front() : *whole;
        if (looksLikeRequest(first) && first.contains("addresses") && first.contains("width"))
            throw InputError("a request file has each request on one line of its own, with no list around them");
        return false;
    }
    // A first line with a mistake in it is still a request file's, so that the mistake is named.

    return line.starts_with('{') && contains(line, "addresses")
        && (contains(line, "space") || contains(line, "width") || contains(line, "op"));
}

} // namespace

const Format requestFileFormat{
    .id = TraceFormat::RequestFile,
    .recognises = isRequestFile,
    .makeReader = [](std::string_view, const ReaderContext&) -> std::unique_ptr<Reader> {
        return std::make_unique<RequestFileReader>();
    },
    .whenEmpty = "it has no request",
    .typedByHand = true,
};

} // namespace coalescope::tracing
