#include "model/inputs/trace/bytes/input.h"

#include "model/inputs/trace/bytes/decompress.h"
#include "model/support/paths.h"
#include "model/text/textfile.h"
#include "model/text/wording.h"

#include <array>
#include <cstdio>
#include <istream>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

namespace coalescope {
namespace {

/// In place of `std::cin`, which libc++ reads a byte at a time.
class StandardInputBuffer : public std::streambuf {
protected:
    int_type underflow() override
    {
        const std::size_t count = std::fread(m_bytes.data(), 1, m_bytes.size(), stdin);
        setg(m_bytes.data(), m_bytes.data(), m_bytes.data() + count);
        return count ? traits_type::to_int_type(m_bytes[0]) : traits_type::eof();
    }

private:
    std::array<char, 65536> m_bytes{};
};

} // namespace

struct Input::Origin {
    std::string name;
    std::string path;
    std::shared_ptr<const std::string> bytes;
    std::shared_ptr<tracing::KeptStream> stream;
};

Input::Input(Origin origin)
    : m_origin(std::make_shared<const Origin>(std::move(origin)))
{
}

Input Input::fromPath(const std::string& path)
{
    std::error_code ignored;
    if (std::filesystem::is_other(nativePath(path), ignored)) {
        const auto open = [path] { return std::make_shared<std::ifstream>(openFile(path)); };
        return Input({.name = path, .stream = tracing::keptStream(open)});
    }
    return Input({.name = path, .path = path});
}

Input Input::fromStandardInput()
{
#ifdef _WIN32
    _setmode(_fileno(stdin), _O_BINARY);
#endif
    static StandardInputBuffer buffer;
    static const Input only = fromStream(std::make_shared<std::istream>(&buffer), "standard input");
    return only;
}

Input Input::fromStream(std::shared_ptr<std::istream> stream, std::string name)
{
    return Input({.name = std::move(name), .stream = tracing::keptStream([kept = std::move(stream)] { return kept; })});
}

Input Input::fromBytes(std::string bytes, std::string name)
{
    return Input({.name = std::move(name), .bytes = std::make_shared<const std::string>(std::move(bytes))});
}

const std::string& Input::name() const
{
    return m_origin->name;
}

const std::string& Input::path() const
{
    return m_origin->path;
}

bool Input::isFolder() const
{
    std::error_code ignored;
    return !path().empty() && std::filesystem::is_directory(nativePath(path()), ignored);
}

std::string Input::head(std::size_t most) const
{
    return isFolder() ? std::string() : tracing::firstBytes(*open(), most);
}

std::string Input::content(std::uint64_t limit) const
{
    try {
        std::string bytes;
        tracing::appendBytes(*open(), bytes,
                             static_cast<std::size_t>(std::min<std::uint64_t>(limit, SIZE_MAX - 1)) + 1);
        if (bytes.size() > limit)
            throw InputError("this is not a trace, and is larger than the limit of " + byteSize(limit));
        return bytes;
    } catch (const InputError& error) {
        throw error.inFile(name());
    }
}

std::unique_ptr<tracing::ByteSource> Input::open() const
{
    if (m_origin->bytes)
        return tracing::decompressed(tracing::memorySource(m_origin->bytes));
    return tracing::decompressed(m_origin->stream ? tracing::streamSource(m_origin->stream, name())
                                                  : tracing::fileSource(path()));
}

} // namespace coalescope
