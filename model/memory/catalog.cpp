#include "model/memory/catalog.h"

#include "model/memory/architecturefile.h"
#include "model/memory/gpunames.h"
#include "model/support/embedded.h"
#include "model/support/error.h"
#include "model/text/wording.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace coalescope {
namespace {

const std::vector<Json>& builtInDescriptions()
{
    static const std::vector<Json> descriptions = [] {
        std::vector<Json> all;
        for (const EmbeddedFile& file : embeddedFiles()) {
            if (!file.path.starts_with("architectures/"))
                continue;
            for (Json& description : gpuDescriptions(parseJson(file.content)))
                all.push_back(std::move(description));
        }
        return all;
    }();
    return descriptions;
}

} // namespace

const std::vector<Architecture>& builtInArchitectures()
{
    static const std::vector<Architecture> architectures = [] {
        std::vector<Architecture> all;
        for (const Json& description : builtInDescriptions())
            all.push_back(readArchitecture(description));
        return all;
    }();
    return architectures;
}

const Architecture* findArchitecture(std::string_view name)
{
    const std::vector<Architecture>& all = builtInArchitectures();
    const auto found = std::find_if(all.begin(), all.end(), [&](const Architecture& gpu) { return gpu.id == name; });
    return found == all.end() ? gpuAnsweringTo(name, all) : &*found;
}

const Architecture& architectureNamed(std::string_view name)
{
    if (const Architecture* gpu = findArchitecture(name))
        return *gpu;
    std::vector<std::string> ids;
    for (const Architecture& gpu : builtInArchitectures())
        ids.push_back(gpu.id);
    throw InputError(fmt::format("there is no architecture {}; the known ones are {}", inQuotes(name), listed(ids)));
}

Architecture architectureFromJson(std::string_view text)
{
    constexpr std::size_t longestFile = std::size_t{1} << 20;
    if (text.size() > longestFile)
        throw InputError("a GPU's description can be at most " + byteSize(longestFile) + " long");
    Json file = parseJson(text);
    refuseNulls(JsonField(file));
    if (const auto extends = JsonField(file).find("extends")) {
        const Architecture& base = architectureNamed(extends->text());
        Json description = builtInDescriptions().at(static_cast<std::size_t>(&base - builtInArchitectures().data()));
        for (const char* key : {"product", "version", "aliases", "other_products", "short_name"})
            description.erase(key);
        description["id"] = base.id + "-changed";
        description["changed_from"] = base.id;
        file.erase("extends");
        description.merge_patch(file);
        return readArchitecture(description);
    }
    if (const auto gpus = JsonField(file).find("gpus"); gpus && gpus->items().size() != 1)
        gpus->refuse(fmt::format("lists {} GPUs; keep the one to use", gpus->items().size()));
    return readArchitecture(gpuDescriptions(file).front());
}

ArchitectureSizes sizesOf(const Architecture& gpu)
{
    ArchitectureSizes sizes{.sectorBytes = gpu.lineBytes,
                            .lineBytes = gpu.lineBytes,
                            .bankBytes = gpu.bankBytes,
                            .l1KiB = static_cast<int>(gpu.l1Cache.capacity / 1024),
                            .l2KiB = static_cast<int>(gpu.l2Cache.capacity / 1024)};
    for (const auto& entry : gpu.transferRules)
        sizes.sectorBytes = std::min(sizes.sectorBytes, entry.rule.blockBytes);
    if (const BankRule* rule = gpu.bankRule({Space::Shared, Operation::Load, 4}))
        sizes.banks = rule->banks;
    return sizes;
}

std::string changedCopyJson(std::string_view base, const std::string& name, const ArchitectureSizes& sizes)
{
    Json file = trimmed(base).starts_with('{') ? parseJson(base) : Json{{"extends", base}};
    file.merge_patch({{"id", name},
                      {"sector_bytes", sizes.sectorBytes},
                      {"line_bytes", sizes.lineBytes},
                      {"banks", sizes.banks},
                      {"bank_bytes", sizes.bankBytes},
                      {"l1_cache", {{"kib", sizes.l1KiB}}},
                      {"l2_cache", {{"kib", sizes.l2KiB}}}});
    return prettyJson(file);
}

} // namespace coalescope
