// JSON as users write it. The parser adds limits and places to nlohmann_json, and a JsonField remembers its path, so a
// reader of a file format gets errors that name the key without writing them.

#pragma once

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace coalescope {

using Json = nlohmann::ordered_json;

/// Parses JSON that a user wrote. Throws InputError with the line and column, or at a limit.
/// Finding a key takes a search through its object, hence `mostKeys`.
Json parseJson(std::string_view text, std::size_t mostKeys = 5000);
/// Indented JSON with short lists kept on one line, ending in a newline.
std::string prettyJson(const Json& value);

/// A value inside a JSON document that knows its path, so that every complaint names it. Readers throw InputError.
class JsonField {
public:
    explicit JsonField(const Json& value, std::string path = {});

    const Json& value() const { return *m_value; }
    bool isNull() const;
    bool isText() const;

    JsonField operator[](std::string_view key) const;
    /// Nothing when the key is absent or null.
    std::optional<JsonField> find(std::string_view key) const;
    std::vector<JsonField> items() const;
    std::vector<std::pair<std::string, JsonField>> members() const;
    /// Refuses a key that is not listed, since a misspelt one would otherwise be ignored in silence.
    void allowOnly(std::initializer_list<std::string_view> keys) const;

    std::string text() const;
    bool boolean() const;
    /// A JSON integer, or a decimal or hex number in a string.
    std::int64_t integer() const;
    std::int64_t integer(std::int64_t least, std::int64_t most) const;
    /// The position of the text among `names`.
    int choice(const std::vector<std::string_view>& names) const;

    std::string textOr(std::string_view key, const std::string& fallback = {}) const;
    bool booleanOr(std::string_view key, bool fallback) const;
    int intOr(std::string_view key, int fallback, int least, int most) const;

    [[noreturn]] void refuse(const std::string& cause) const;

private:
    const Json* m_value;
    std::string m_path;
};

} // namespace coalescope
