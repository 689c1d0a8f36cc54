#pragma once

#include <filesystem>
#include <string>

// Paths are UTF-8 strings with forward slashes on every platform.
namespace coalescope {

inline std::filesystem::path nativePath(const std::string& path)
{
    return std::u8string(path.begin(), path.end());
}

inline std::string pathText(const std::filesystem::path& path)
{
    const std::u8string text = path.generic_u8string();
    return {text.begin(), text.end()};
}

inline std::filesystem::path absolutePath(const std::string& path)
{
    std::error_code ignored;
    return std::filesystem::absolute(nativePath(path), ignored).lexically_normal();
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
    return pathText((nativePath(folder) / nativePath(path)).lexically_normal());
}

} // namespace coalescope
