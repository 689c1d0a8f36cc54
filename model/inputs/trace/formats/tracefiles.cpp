#include "model/inputs/trace/formats/tracefiles.h"

#include "model/inputs/lanes/table.h"
#include "model/inputs/trace/records/cursor.h"
#include "model/support/paths.h"
#include "model/text/textfile.h"
#include "model/text/wording.h"
#include "model/text/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace coalescope::tracing {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t mostFiles = 200000;
constexpr std::uint64_t longestKernelList = std::uint64_t{32} << 20;
constexpr std::array<std::string_view, 4> packedEndings{".xz", ".gz", ".zst", ".zstd"};

bool isRegular(const fs::path& path)
{
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
}

std::string unpackedName(std::string name)
{
    for (std::string_view ending : packedEndings) {
        if (name.ends_with(ending))
            name.resize(name.size() - ending.size());
    }
    return name;
}

/// Why a file cannot be read becomes its refusal.
Recognition recogniseListed(const Input& file)
{
    try {
        return recognise(file);
    } catch (const InputError& error) {
        return {.refusal = error.cause()};
    }
}

void addFile(TraceFiles& trace, const fs::path& path)
{
    if (trace.files.size() == mostFiles)
        throw InputError(fmt::format("a trace can have at most {} files", grouped(mostFiles)), {pathText(path)});
    if (std::error_code ignored; fs::is_other(path, ignored))
        throw InputError("a kernel list may name only ordinary files, and this is a device or a pipe",
                         {pathText(path)});
    trace.files.push_back(Input::fromPath(pathText(path)));
}

bool namesKernelFile(std::string_view line)
{
    return line.starts_with("kernel") && contains(line, ".trace")
        && line.find_first_of(" /\\") == std::string_view::npos;
}

bool isKernelList(const Input& file)
{
    const std::string head = file.head(4096);
    const std::string_view line = firstLineOf(withoutBom(head));
    return (line.starts_with("Memcpy") && contains(line, ",0x")) || line.starts_with("cudaMalloc,")
        || namesKernelFile(line);
}

/// People pack and unpack the files without changing the list.
fs::path listedFile(const fs::path& folder, std::string_view name)
{
    const std::string plain = unpackedName(std::string(name));
    std::vector<std::string> spellings{std::string(name), plain};
    for (std::string_view ending : packedEndings)
        spellings.push_back(plain + std::string(ending));
    const auto found = std::find_if(spellings.begin(), spellings.end(), [&](const std::string& spelling) {
        return isRegular(folder / nativePath(spelling));
    });
    return folder / nativePath(found == spellings.end() ? spellings.front() : *found);
}

TraceFiles filesOfLists(const std::vector<Input>& lists)
{
    TraceFiles trace{.listed = true};
    for (const Input& list : lists) {
        const std::string text = validUtf8(list.content(longestKernelList));
        for (std::string_view line : linesOf(withoutBom(text))) {
            if (namesKernelFile(trimmed(line)))
                addFile(trace, listedFile(nativePath(list.path()).parent_path(), trimmed(line)));
        }
    }
    std::string why = "the kernel list names no trace file";
    for (const Input& file : trace.files) {
        trace.first = recogniseListed(file);
        if (trace.first.format)
            return trace;
        if (&file == trace.files.data()) {
            why = fmt::format("the kernel list names {}, and none can be read: {}: {}",
                              counted(trace.files.size(), "file"), file.name(),
                              trace.first.refusal.empty() ? "this is not a trace" : trace.first.refusal);
        }
    }
    return {.first = {.refusal = why}};
}

/// A name with its numbers padded, so that kernel-2 comes before kernel-10, and a grouped trace before its raw one.
std::string sortingName(const fs::path& path)
{
    constexpr std::size_t numberWidth = 20;
    std::string key;
    const std::string name = unpackedName(pathText(path.filename()));
    for (std::size_t at = 0; at < name.size();) {
        const std::size_t digits = std::min(name.find_first_not_of("0123456789", at), name.size()) - at;
        key.append(digits ? numberWidth - std::min(digits, numberWidth) : 0, '0');
        key.append(name, at, std::max<std::size_t>(digits, 1));
        at += std::max<std::size_t>(digits, 1);
    }
    return key + (name.ends_with(".trace") ? "~" : "");
}

std::vector<fs::path> entriesOf(const fs::path& folder)
{
    std::vector<std::pair<std::string, fs::path>> sorted;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        if (sorted.size() == mostFiles)
            throw InputError(fmt::format("the folder has more than {} files", grouped(mostFiles)), {pathText(folder)});
        if (!pathText(entry->path().filename()).starts_with('.'))
            sorted.emplace_back(sortingName(entry->path()), entry->path());
    }
    if (error)
        throw InputError("cannot be read: " + lowered(error.message()), {pathText(folder)});
    std::sort(sorted.begin(), sorted.end());
    std::vector<fs::path> paths;
    paths.reserve(sorted.size());
    for (auto& [key, path] : sorted)
        paths.push_back(std::move(path));
    return paths;
}

/// Every trace among `entries`, but only one of a file and its raw or packed twin.
TraceFiles unlistedFiles(const std::vector<fs::path>& entries)
{
    TraceFiles trace{.listed = true};
    std::set<std::string> stems;
    for (const fs::path& path : entries) {
        std::string stem = unpackedName(pathText(path.filename()));
        if (stem.ends_with(".traceg") || stem.ends_with(".tracez"))
            stem.pop_back();
        if (!isRegular(path) || stems.contains(stem))
            continue;
        // A file that is named like a kernel's trace is reported if it cannot be read, not passed over.
        const bool expected = namesKernelFile(stem);
        const Recognition found
            = expected && trace.first.format ? Recognition() : recogniseListed(Input::fromPath(pathText(path)));
        if (!trace.first.format && (found.format || trace.first.refusal.empty()))
            trace.first = found;
        if (found.format || (expected && !pathText(path).ends_with(".tracez")))
            stems.insert(stem);
        if (found.format || expected)
            addFile(trace, path);
    }
    return trace;
}

TraceFiles filesOfFolder(const fs::path& folder, bool lookInside)
{
    const std::vector<fs::path> entries = entriesOf(folder);
    std::string why;
    for (const bool grouped : {true, false}) {
        std::vector<Input> lists;
        for (const fs::path& path : entries) {
            const std::string name = pathText(path.filename());
            if (name.starts_with("kernelslist") && name.ends_with(".g") == grouped && (grouped || !contains(name, "."))
                && isRegular(path))
                lists.push_back(Input::fromPath(pathText(path)));
        }
        TraceFiles listed = filesOfLists(lists);
        if (listed.first.format)
            return listed;
        if (why.empty() && !lists.empty())
            why = listed.first.refusal;
    }
    TraceFiles trace = unlistedFiles(entries);
    // Accel-Sim's tracer writes into a folder of this name.
    std::error_code ignored;
    if (!trace.first.format && lookInside && fs::is_directory(folder / "traces", ignored))
        return filesOfFolder(folder / "traces", false);
    if (!trace.first.format && trace.first.refusal.empty())
        trace.first.refusal = why.empty() ? "this folder holds no trace; folders inside it are not searched" : why;
    return trace;
}

} // namespace

TraceFiles traceFilesOf(const Input& input)
{
    if (input.isFolder())
        return filesOfFolder(nativePath(input.path()), true);
    const Recognition found = recognise(input);
    if (found.format || !isKernelList(input))
        return {{input}, found};
    if (input.path().empty())
        return {.first
                = {.refusal = "this is a kernel list, which names the files beside it: open its file or folder"}};
    return filesOfLists({input});
}

} // namespace coalescope::tracing
