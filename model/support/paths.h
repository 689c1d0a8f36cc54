#pragma once

#include <filesystem>
#include <string>

// Paths are UTF-8 strings with forward slashes on every platform.
namespace coalescope {

inline std::filesystem::path nativePath(const std::string& path)
{
    return std::u8string(path.begin(), path.end());
}

/// Whether this is a path of Windows such as //server/share/file. GCC's library knows no such root, and merges the two
/// slashes.
inline bool isOnShare(const std::filesystem::path& path)
{
    const auto& text = path.native();
    const auto isSlash = [&](std::size_t at) { return text[at] == '/' || text[at] == '\\'; };
    return std::filesystem::path::preferred_separator != '/' && text.size() > 2 && isSlash(0) && isSlash(1);
}

inline std::string pathText(const std::filesystem::path& path)
{
    std::u8string text = path.generic_u8string();
    if (isOnShare(path) && !text.starts_with(u8"//"))
        text.insert(0, 1, u8'/');
    return {text.begin(), text.end()};
}

/// Without `.` and `..`.
inline std::filesystem::path normalPath(const std::filesystem::path& path)
{
    std::filesystem::path normal = path.lexically_normal();
    if (isOnShare(path) && !isOnShare(normal))
        return std::filesystem::path::preferred_separator + normal.native();
    return normal;
}

inline std::filesystem::path absolutePath(const std::string& path)
{
    std::error_code ignored;
    const std::filesystem::path given = nativePath(path);
    return normalPath(isOnShare(given) ? given : std::filesystem::absolute(given, ignored));
}

/// The folder that holds a file, as an absolute path.
inline std::string folderOf(const std::string& file)
{
    return pathText(absolutePath(file).parent_path());
}

inline std::string fileNameOf(const std::string& path)
{
    return pathText(nativePath(path).filename());
}

/// `path` as seen from `folder`; unchanged if either is empty.
inline std::string relativePath(const std::string& path, const std::string& folder)
{
    if (path.empty() || path == "-" || folder.empty())
        return path;
    return pathText(absolutePath(path).lexically_proximate(absolutePath(folder)));
}

/// Undoes `relativePath`.
inline std::string resolvedPath(const std::string& path, const std::string& folder)
{
    if (path.empty() || folder.empty())
        return path;
    const std::filesystem::path file = nativePath(path);
    return pathText(normalPath(isOnShare(file) ? file : nativePath(folder) / file));
}

} // namespace coalescope
