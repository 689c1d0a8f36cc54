#include "model/memory/gpunames.h"

#include "model/text/wording.h"
#include "model/text/words.h"

#include <algorithm>
#include <numeric>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace coalescope {

namespace {

/// The runs of letters and digits, in lower case.
std::vector<std::string> wordsOfName(std::string_view name)
{
    std::vector<std::string> words(1);
    for (const char c : lowered(name)) {
        if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9'))
            words.back() += c;
        else if (!words.back().empty())
            words.emplace_back();
    }
    std::erase(words, "");
    return words;
}

/// Without gaps, so that "sm_90", "SM 90" and "sm90" are one name.
std::string runTogether(std::span<const std::string> words)
{
    return std::accumulate(words.begin(), words.end(), std::string());
}

bool answersTo(const Architecture& gpu, const std::string& plain)
{
    const auto isIt = [&](const std::string& name) { return runTogether(wordsOfName(name)) == plain; };
    if (isIt(gpu.id) || isIt(gpu.product) || isIt(gpu.version))
        return true;
    if (gpu.cudaArch) {
        const std::string number = std::to_string(gpu.cudaArch / 10);
        for (const char* variant : {"", "a", "f"}) {
            if (plain == "sm" + number + variant || plain == "compute" + number + variant)
                return true;
        }
        if (plain == number)
            return true;
    }
    return std::any_of(gpu.aliases.begin(), gpu.aliases.end(), isIt)
        || std::any_of(gpu.otherProducts.begin(), gpu.otherProducts.end(), isIt);
}

bool isMakerOrBrand(const std::string& word)
{
    return isOneOf(word, "nvidia amd geforce tesla radeon instinct pro");
}

/// Memory, a form or a faster cut of the same generation.
bool isTrim(const std::string& word)
{
    const std::string_view unit
        = std::string_view(word).substr(std::min(word.find_first_not_of("0123456789"), word.size()));
    return isOneOf(unit, "g gb") || word.starts_with("sxm") || word.starts_with("hbm")
        || isOneOf(word,
                   "pcie nvl oam ti super xt xtx gre laptop mobile gpu graphics generation max q blackwell server "
                   "workstation edition");
}

} // namespace

const Architecture* gpuAnsweringTo(std::string_view name, std::span<const Architecture> gpus)
{
    // An AMD target id lists its features after colons.
    const std::vector<std::string> all = wordsOfName(name.starts_with("gfx") ? name.substr(0, name.find(':')) : name);
    for (std::span<const std::string> rest = all; !rest.empty(); rest = rest.subspan(1)) {
        for (std::span<const std::string> words = rest; !words.empty(); words = words.first(words.size() - 1)) {
            const std::string plain = runTogether(words);
            // "Tesla" before other words is a brand, and a bare number after one is no compute capability.
            const bool isWhole = words.size() == all.size();
            const bool isTooVague = plain == "tesla" || plain.find_first_not_of("0123456789") == std::string::npos;
            const auto found = std::find_if(gpus.begin(), gpus.end(),
                                            [&](const Architecture& gpu) { return answersTo(gpu, plain); });
            if (found != gpus.end() && (isWhole || !isTooVague))
                return &*found;
            if (!isTrim(words.back()))
                break;
        }
        if (!isMakerOrBrand(rest.front()))
            break;
    }
    return nullptr;
}

} // namespace coalescope
