#include "model/analysis/unfollowed.h"

#include "model/text/wording.h"
#include "model/text/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <string_view>

namespace coalescope {

namespace {

std::vector<std::string> waitsIn(const std::vector<cuda::Token>& tokens)
{
    std::vector<std::string> waits;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (!holdsAny(tokens[at].text, {"wait", "__pipeline_commit", "commit_group"}))
            continue;
        std::string& wait = waits.emplace_back();
        for (std::size_t next = at; next < tokens.size() && tokens[next].text != ";"; ++next)
            wait += tokens[next].text;
    }
    return waits;
}

bool copiesAsynchronously(const std::vector<cuda::Token>& tokens)
{
    return std::any_of(tokens.begin(), tokens.end(),
                       [](const cuda::Token& token) { return holdsAny(token.text, {"memcpy_async", "cp.async.c"}); });
}

/// Those that are written as a number.
std::set<std::string> partialMasksIn(const std::vector<cuda::Token>& tokens)
{
    std::set<std::string> masks;
    for (std::size_t at = 0; at + 2 < tokens.size(); ++at) {
        const std::string_view mask = tokens[at + 2].text;
        const bool takesMask = tokens[at].text.starts_with("__") && tokens[at].text.ends_with("_sync");
        if (takesMask && tokens[at + 2].kind == cuda::Token::Kind::Number && !lowered(mask).starts_with("0xffffffff"))
            masks.insert(lowered(mask));
    }
    return masks;
}

} // namespace

std::string unfollowedChange(const std::vector<cuda::Token>& old, const std::vector<cuda::Token>& now)
{
    if (copiesAsynchronously(now) && waitsIn(old) != waitsIn(now))
        return "The two versions wait differently for asynchronous copies, and when a copy arrives is not followed.";
    const std::set<std::string> known = partialMasksIn(old);
    for (const std::string& mask : partialMasksIn(now)) {
        if (!known.contains(mask))
            return fmt::format("The new version gives a shuffle or a vote the mask {}, and masks are not followed.",
                               mask);
    }
    return {};
}

} // namespace coalescope
