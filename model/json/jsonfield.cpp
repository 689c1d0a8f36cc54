#include "model/json/jsonfield.h"

#include "model/support/error.h"
#include "model/text/wording.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace coalescope {
namespace {

std::string dumped(const Json& value)
{
    return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

void appendPretty(std::string& out, const Json& value, std::size_t depth)
{
    if (!value.is_structured() || value.empty()) {
        out += dumped(value);
        return;
    }
    const bool flat = std::none_of(value.begin(), value.end(), [](const Json& item) { return item.is_structured(); });
    const bool oneLine = flat
        && (dumped(value).size() < 80
            || (value.is_array() && std::none_of(value.begin(), value.end(), [](auto& v) { return v.is_string(); })));
    const std::string indent = oneLine ? "" : "\n" + std::string(2 * (depth + 1), ' ');
    out += value.is_array() ? '[' : '{';
    for (auto item = value.begin(); item != value.end(); ++item) {
        if (item != value.begin())
            out += oneLine ? ", " : ",";
        out += indent;
        if (value.is_object())
            out += dumped(item.key()) + ": ";
        appendPretty(out, *item, depth + 1);
    }
    if (!oneLine)
        out += "\n" + std::string(2 * depth, ' ');
    out += value.is_array() ? ']' : '}';
}

std::string joinedPath(const std::string& path, std::string_view key)
{
    // Each item of a list has a copy of the path.
    constexpr std::size_t longestKey = 80;
    const std::string name = key.size() > longestKey ? inQuotes(key, longestKey) : std::string(key);
    return path.empty() ? name : fmt::format("{}.{}", path, name);
}

} // namespace

std::string prettyJson(const Json& value)
{
    std::string out;
    appendPretty(out, value, 0);
    return out + '\n';
}

JsonField::JsonField(const Json& value, std::string path)
    : m_value(&value)
    , m_path(std::move(path))
{
}

bool JsonField::isNull() const
{
    return m_value->is_null();
}

bool JsonField::isText() const
{
    return m_value->is_string();
}

JsonField JsonField::operator[](std::string_view key) const
{
    if (auto field = find(key))
        return *field;
    throw InputError(fmt::format("\"{}\" is missing", joinedPath(m_path, key)));
}

std::optional<JsonField> JsonField::find(std::string_view key) const
{
    if (!m_value->is_object())
        refuse("must be an object");
    const auto found = m_value->find(std::string(key));
    if (found == m_value->end() || found->is_null())
        return std::nullopt;
    return JsonField(*found, joinedPath(m_path, key));
}

std::vector<JsonField> JsonField::items() const
{
    if (!m_value->is_array())
        refuse("must be a list");
    std::vector<JsonField> fields;
    for (const Json& item : *m_value)
        fields.emplace_back(item, fmt::format("{}[{}]", m_path, fields.size()));
    return fields;
}

std::vector<std::pair<std::string, JsonField>> JsonField::members() const
{
    if (!m_value->is_object())
        refuse("must be an object");
    std::vector<std::pair<std::string, JsonField>> fields;
    for (auto item = m_value->begin(); item != m_value->end(); ++item)
        fields.emplace_back(item.key(), JsonField(*item, joinedPath(m_path, item.key())));
    return fields;
}

void JsonField::allowOnly(std::initializer_list<std::string_view> keys) const
{
    for (const auto& [key, field] : members()) {
        if (std::find(keys.begin(), keys.end(), key) == keys.end())
            field.refuse("is not a known key; the keys here are " + listed({keys.begin(), keys.end()}));
    }
}

std::string JsonField::text() const
{
    if (!isText())
        refuse("must be text");
    return m_value->get<std::string>();
}

bool JsonField::boolean() const
{
    if (!m_value->is_boolean())
        refuse("must be true or false");
    return m_value->get<bool>();
}

std::int64_t JsonField::integer() const
{
    if (m_value->is_number_unsigned() && m_value->get<std::uint64_t>() > std::numeric_limits<std::int64_t>::max())
        refuse("is too large");
    if (m_value->is_number_integer())
        return m_value->get<std::int64_t>();
    // Past 2^53, a number with a point has lost digits.
    if (const double real = m_value->is_number_float() ? m_value->get<double>() : 0.5;
        std::abs(real) < 0x1p53 && real == std::floor(real))
        return static_cast<std::int64_t>(real);
    if (const auto number = isText() ? parseInteger(text()) : std::nullopt)
        return *number;
    refuse("must be a whole number");
}

std::int64_t JsonField::integer(std::int64_t least, std::int64_t most) const
{
    const std::int64_t number = integer();
    if (number < least || number > most)
        refuse(fmt::format("must be from {} to {}, not {}", least, most, number));
    return number;
}

int JsonField::choice(const std::vector<std::string_view>& names) const
{
    const auto found = std::find(names.begin(), names.end(), lowered(text()));
    if (found == names.end())
        refuse(fmt::format("must be {}, not {}", listed({names.begin(), names.end()}, "or"), inQuotes(text())));
    return static_cast<int>(found - names.begin());
}

std::string JsonField::textOr(std::string_view key, const std::string& fallback) const
{
    const auto field = find(key);
    return field ? field->text() : fallback;
}

bool JsonField::booleanOr(std::string_view key, bool fallback) const
{
    const auto field = find(key);
    return field ? field->boolean() : fallback;
}

int JsonField::intOr(std::string_view key, int fallback, int least, int most) const
{
    const auto field = find(key);
    return field ? static_cast<int>(field->integer(least, most)) : fallback;
}

void JsonField::refuse(const std::string& cause) const
{
    throw InputError(m_path.empty() ? "the JSON " + cause : fmt::format("\"{}\" {}", m_path, cause));
}

} // namespace coalescope
