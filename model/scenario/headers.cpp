// Headers are read once, when the user opens a source file, and then travel in the scenario. So the front end opens no
// file, and neither does a scenario from a stranger.

#include "model/scenario/headers.h"

#include "model/frontends/cuda/preprocess/includes.h"
#include "model/frontends/ptx/compile.h"
#include "model/frontends/ptx/syntax/parser.h"
#include "model/program/ir/limits.h"
#include "model/support/paths.h"
#include "model/text/textfile.h"
#include "model/text/words.h"

#include <algorithm>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace coalescope {

namespace {

class HeaderReader {
public:
    HeaderReader(const std::vector<std::string>& folders, const Headers& known, std::size_t sourceBytes)
        : m_folders(folders)
        , m_known(known)
        , m_bytes(sourceBytes)
    {
    }

    /// `key` is the text's own, and `folder` is where it lies; empty if it is not on disk.
    void follow(std::string_view text, const std::string& key, const std::string& folder)
    {
        for (const cuda::Include& include : cuda::includesOf(text)) {
            if (cuda::isOfToolkit(include.name) || nativePath(include.name).has_root_path())
                continue;
            const std::string beside = cuda::keyBeside(key, include.name);
            if (include.isQuoted
                && (m_found.contains(beside) || (!folder.empty() && read(beside, resolvedPath(include.name, folder)))))
                continue;
            const auto readFrom
                = [&](const std::string& where) { return read(include.name, resolvedPath(include.name, where)); };
            if (m_found.contains(include.name) || std::any_of(m_folders.begin(), m_folders.end(), readFrom))
                continue;
            const auto known = m_known.find(include.isQuoted && m_known.contains(beside) ? beside : include.name);
            if (known != m_known.end())
                add(known->first, known->second, {});
        }
    }

    /// The path in the PTX is that of the machine that compiled it, so a copy beside it or in the folders comes first.
    void followPtx(std::string_view text, const std::string& folder)
    {
        m_isPtx = true;
        m_bytes = 0;
        for (const std::string& path : sourcePathsOfPtx(text)) {
            const std::string name = fileNameOf(path);
            // A stranger's PTX could name any file, and what is read here ends up in saved figures.
            if (!isOneOf(pathText(nativePath(name).extension()), ".cu .cuh .cpp .cc .c .h .hpp .hip .cl .py"))
                continue;
            std::vector<std::string> places = m_folders;
            for (std::string& place : places)
                place = resolvedPath(name, place);
            if (!folder.empty() && !path.starts_with("//") && !isOnShare(nativePath(path)))
                places.insert(places.end(), {resolvedPath(name, folder), resolvedPath(path, folder)});
            if (std::ranges::none_of(places, [&](const std::string& place) { return read(name, place); })
                && m_known.contains(name))
                m_found[name] = m_known.at(name);
        }
    }

    Headers found() && { return std::move(m_found); }

private:
    bool read(const std::string& key, const std::string& path)
    {
        std::error_code ignored;
        if (!std::filesystem::is_regular_file(nativePath(path), ignored))
            return false;
        try {
            add(key, readTextFile(path, ir::limits::sourceBytes), folderOf(path));
            return true;
        } catch (const InputError&) {
            // The front end names it as a header that was not read.
            return false;
        }
    }

    void add(const std::string& key, std::string text, const std::string& folder)
    {
        // A quarter of the front end's limit is left for edits.
        if (m_bytes + text.size() > ir::limits::sourceBytes / 4 * 3 || m_found.size() >= ir::limits::headers)
            return;
        m_bytes += text.size();
        m_found[key] = std::move(text);
        if (!m_isPtx)
            follow(m_found[key], key, folder);
    }

    const std::vector<std::string>& m_folders;
    const Headers& m_known;
    std::size_t m_bytes;
    Headers m_found;
    bool m_isPtx = false;
};

} // namespace

Headers readHeaders(std::string_view source, const std::string& sourcePath, const std::vector<std::string>& folders,
                    const Headers& known)
{
    HeaderReader reader(folders, known, source.size());
    const std::string folder = sourcePath.empty() ? std::string() : folderOf(sourcePath);
    if (ptx::isPtx(source))
        reader.followPtx(source, folder);
    else
        reader.follow(source, {}, folder);
    return std::move(reader).found();
}

} // namespace coalescope
