#include "model/text/textfile.h"

#include "model/support/error.h"
#include "model/support/paths.h"
#include "model/text/wording.h"

#include <array>
#include <cerrno>

namespace coalescope {
std::ifstream openFile(const std::string& path)
{
    std::error_code ignored;
    if (std::filesystem::is_directory(nativePath(path), ignored))
        throw InputError("this is a folder, not a file", {path});
    errno = 0;
    std::ifstream file(nativePath(path), std::ios::binary);
    if (!file)
        throw InputError("cannot be read: " + lowered(std::generic_category().message(errno ? errno : EIO)), {path});
    return file;
}

std::string readFileBytes(const std::string& path, std::uint64_t limit)
{
    std::ifstream file = openFile(path);
    std::string bytes;
    std::array<char, 16384> block{};
    while (file.read(block.data(), block.size()).gcount() > 0) {
        bytes.append(block.data(), static_cast<std::size_t>(file.gcount()));
        if (bytes.size() > limit)
            throw InputError("the file is larger than the limit of " + byteSize(limit), {path});
    }
    if (file.bad())
        throw InputError("reading the file failed", {path});
    return bytes;
}

std::string readTextFile(const std::string& path, std::uint64_t limit)
{
    const std::string bytes = readFileBytes(path, limit);
    try {
        return decodeText(bytes);
    } catch (const InputError& error) {
        throw error.inFile(path);
    }
}

} // namespace coalescope
