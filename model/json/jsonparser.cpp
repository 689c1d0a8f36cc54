#include "model/json/jsonfield.h"
#include "model/support/error.h"
#include "model/text/wording.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <span>
#include <unordered_map>

namespace coalescope {
namespace {

constexpr std::size_t deepestJson = 64;
constexpr std::size_t mostJsonValues = 1'000'000;

/// Builds a document within the limits. The library's own builder takes time that grows with the square of a list of
/// objects, or of an object's keys.
class JsonBuilder : public nlohmann::json_sax<Json> {
public:
    JsonBuilder(std::string_view text, std::size_t mostKeys)
        : m_text(text)
        , m_mostKeys(mostKeys)
    {
    }

    Json take() { return std::move(m_values.back()); }

    bool null() override { return add(nullptr); }
    bool boolean(bool value) override { return add(value); }
    bool number_integer(number_integer_t value) override { return add(value); }
    bool number_unsigned(number_unsigned_t value) override { return add(value); }
    bool number_float(number_float_t value, const string_t&) override { return add(value); }
    bool string(string_t& value) override { return add(std::move(value)); }
    bool binary(binary_t&) override { return false; }
    bool start_array(std::size_t) override { return open(); }
    bool start_object(std::size_t) override { return open(); }

    bool key(string_t& name) override
    {
        if (opened().size() == m_mostKeys)
            throw InputError(fmt::format("an object in the JSON has more than {} keys", grouped(m_mostKeys)));
        m_keys.push_back(std::move(name));
        return true;
    }

    bool end_array() override
    {
        const std::span<Json> items = opened();
        return close(Json::array_t(std::move_iterator(items.begin()), std::move_iterator(items.end())));
    }

    /// Of a key that is repeated, the last value counts.
    bool end_object() override
    {
        const std::span<Json> values = opened();
        const std::span<std::string> keys = std::span(m_keys).last(values.size());
        Json::object_t object;
        object.reserve(keys.size());
        constexpr std::size_t quickToSearch = 32;
        std::unordered_map<std::string_view, Json*> places;
        for (std::size_t i = 0; i < keys.size(); ++i) {
            if (keys.size() <= quickToSearch) {
                object[keys[i]] = std::move(values[i]);
                continue;
            }
            Json*& place = places[keys[i]];
            place = place ? place : &object.emplace_back(keys[i], nullptr).second;
            *place = std::move(values[i]);
        }
        m_keys.resize(m_keys.size() - keys.size());
        return close(std::move(object));
    }

    bool parse_error(std::size_t position, const std::string&, const Json::exception& error) override
    {
        const std::string_view before = m_text.substr(0, position ? position - 1 : 0);
        const Place place{.line = 1 + std::count(before.begin(), before.end(), '\n'),
                          .column = static_cast<int>(before.size() - before.rfind('\n'))};
        if (dynamic_cast<const Json::out_of_range*>(&error))
            throw InputError("a number in the JSON is too large", place);
        const std::string_view detail = error.what();
        const std::size_t dash = detail.find(" - ");
        const std::string_view cause = dash == std::string_view::npos ? "syntax error" : detail.substr(dash + 3);
        throw InputError(fmt::format("this is not valid JSON: {}", cause.substr(0, cause.find("; last read"))), place);
    }

private:
    std::span<Json> opened() { return std::span(m_values).subspan(m_starts.back()); }

    bool add(Json value)
    {
        if (++m_count > mostJsonValues)
            throw InputError(fmt::format("the JSON has more than {} values", grouped(mostJsonValues)));
        m_values.push_back(std::move(value));
        return true;
    }

    bool open()
    {
        if (m_starts.size() == deepestJson)
            throw InputError(fmt::format("the JSON is nested more than {} levels deep", deepestJson));
        m_starts.push_back(m_values.size());
        return true;
    }

    bool close(Json whole)
    {
        m_values.resize(m_starts.back());
        m_starts.pop_back();
        return add(std::move(whole));
    }

    std::string_view m_text;
    std::size_t m_mostKeys;
    std::size_t m_count = 0;
    std::vector<Json> m_values; ///< of every list and object that is still open
    std::vector<std::string> m_keys;
    std::vector<std::size_t> m_starts; ///< where each of those begins in `m_values`
};

} // namespace

Json parseJson(std::string_view text, std::size_t mostKeys)
{
    JsonBuilder builder(text, mostKeys);
    Json::sax_parse(text, &builder, Json::input_format_t::json, true, true);
    return builder.take();
}

} // namespace coalescope
