#include "model/inputs/triton/tritoncache.h"

#include "model/json/jsonfield.h"
#include "model/support/error.h"
#include "model/support/paths.h"
#include "model/text/textfile.h"
#include "model/text/wording.h"
#include "model/text/words.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <filesystem>

namespace coalescope {

namespace {

namespace fs = std::filesystem;

struct TritonMetadata {
    int warps = 0;
    int stages = 0;
    int sharedBytes = 0;
};

std::optional<TritonMetadata> metadataBeside(const std::string& ptxPath)
{
    constexpr std::uint64_t largest = 1 << 20;
    const fs::path path = nativePath(ptxPath).replace_extension(".json");
    if (std::error_code ignored; ptxPath.empty() || !fs::is_regular_file(path, ignored))
        return std::nullopt;
    try {
        // Some other program's file may have this name.
        const std::string text = readTextFile(pathText(path), largest);
        if (!holdsText(text, "\"num_warps\""))
            return std::nullopt;
        const Json json = parseJson(text);
        const JsonField root(json);
        return TritonMetadata{static_cast<int>(root["num_warps"].integer(1, 32)), root.intOr("num_stages", 1, 0, 1000),
                              root.intOr("shared", 0, 0, 1 << 30)};
    } catch (const InputError& error) {
        throw error.inFile(pathText(path));
    }
}

std::vector<fs::path> ptxFilesIn(const std::string& folder)
{
    constexpr std::size_t mostKernels = 20'000;
    std::vector<fs::path> paths;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(nativePath(folder), fs::directory_options::skip_permission_denied,
                                                error);
         !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
        if (entry.depth() == 1)
            entry.disable_recursion_pending();
        if (entry->path().extension() == ".ptx")
            paths.push_back(entry->path());
        if (paths.size() > mostKernels)
            throw LimitError(fmt::format("it has more than {} kernels: open one of its folders", grouped(mostKernels)));
    }
    std::ranges::sort(paths, {}, [](const fs::path& path) { return std::pair(path.filename(), path); });
    return paths;
}

} // namespace

std::vector<CachedKernel> cachedKernelsIn(const std::string& folder)
{
    constexpr std::size_t hashLetters = 12;
    const std::vector<fs::path> paths = ptxFilesIn(folder);
    std::map<fs::path, int> namesakes;
    for (const fs::path& path : paths)
        ++namesakes[path.filename()];
    std::vector<CachedKernel> kernels;
    for (const fs::path& path : paths) {
        CachedKernel& kernel = kernels.emplace_back(CachedKernel{pathText(path.stem()), pathText(path)});
        if (namesakes[path.filename()] == 1)
            continue;
        kernel.label += " in " + pathText(path.parent_path().filename()).substr(0, hashLetters);
        if (const auto metadata = metadataBeside(kernel.path))
            kernel.label += fmt::format(" with {}, {} and {} shared",
                                        counted(static_cast<std::uint64_t>(metadata->warps), "warp"),
                                        counted(static_cast<std::uint64_t>(metadata->stages), "stage"),
                                        byteSize(static_cast<std::uint64_t>(metadata->sharedBytes)));
    }
    return kernels;
}

void applyTritonMetadata(KernelOptions& options, const std::string& path, std::string_view ptx)
{
    const std::optional<TritonMetadata> metadata = metadataBeside(path);
    if (!metadata)
        return;
    options.dynamicSharedBytes = metadata->sharedBytes;
    // A kernel with specialised warps has more than the metadata names, and then states its block itself.
    if (!holdsText(ptx, ".reqntid"))
        options.block = Dim3{static_cast<std::uint32_t>(metadata->warps) * 32};
}

} // namespace coalescope
