#include "model/inputs/trace/bytes/bytesource.h"

#include "model/support/paths.h"
#include "model/text/textfile.h"
#include "model/text/wording.h"

#include <algorithm>
#include <exception>
#include <mutex>
#include <vector>

namespace coalescope::tracing {

class KeptStream {
public:
    explicit KeptStream(std::function<std::shared_ptr<std::istream>()> open)
        : m_open(std::move(open))
    {
    }

    std::size_t read(std::uint64_t position, char* bytes, std::size_t most, const std::string& name)
    {
        const std::lock_guard lock(m_mutex);
        if (position >= mostKept) {
            if (position != m_consumed)
                throw InputError("a stream of over " + byteSize(mostKept) + " cannot be read twice: use a file",
                                 {name});
            return pull(bytes, most);
        }
        const auto block = static_cast<std::size_t>(position / blockBytes);
        if (block == m_blocks.size()) {
            std::string fresh(blockBytes, '\0');
            fresh.resize(pull(fresh.data(), blockBytes));
            m_blocks.push_back(std::move(fresh));
        }
        return m_blocks[block].copy(bytes, most, position % blockBytes);
    }

private:
    static constexpr std::size_t blockBytes = std::size_t{1} << 18;
    static constexpr std::uint64_t mostKept = std::uint64_t{96} << 20;

    std::size_t pull(char* bytes, std::size_t most)
    {
        if (!m_stream)
            m_stream = m_open();
        const auto count = static_cast<std::size_t>(m_stream->read(bytes, static_cast<std::streamsize>(most)).gcount());
        m_consumed += count;
        return count;
    }

    std::function<std::shared_ptr<std::istream>()> m_open;
    std::shared_ptr<std::istream> m_stream;
    std::mutex m_mutex;
    std::vector<std::string> m_blocks;
    std::uint64_t m_consumed = 0;
};

namespace {

class FileSource : public ByteSource {
public:
    explicit FileSource(const std::string& path)
        : m_file(openFile(path))
    {
        std::error_code ignored;
        m_size = std::filesystem::file_size(nativePath(path), ignored);
    }

    std::size_t read(char* bytes, std::size_t most) override
    {
        const auto count = static_cast<std::size_t>(m_file.read(bytes, static_cast<std::streamsize>(most)).gcount());
        if (!count && m_file.bad())
            throw BrokenData("reading the file failed");
        m_position += count;
        return count;
    }

    bool skip(std::uint64_t bytes) override
    {
        m_position += bytes;
        m_file.clear();
        m_file.seekg(static_cast<std::streamoff>(m_position));
        return true;
    }

    std::optional<double> fraction() const override
    {
        if (m_position < m_size)
            return static_cast<double>(m_position) / static_cast<double>(m_size);
        return 1;
    }

private:
    std::ifstream m_file;
    std::uint64_t m_size = 0;
    std::uint64_t m_position = 0;
};

class MemorySource : public ByteSource {
public:
    explicit MemorySource(std::shared_ptr<const std::string> bytes)
        : m_bytes(std::move(bytes))
        , m_rest(*m_bytes)
    {
    }

    std::size_t read(char* bytes, std::size_t most) override
    {
        const std::size_t count = m_rest.copy(bytes, most);
        m_rest.remove_prefix(count);
        return count;
    }

    std::optional<double> fraction() const override
    {
        if (m_rest.empty())
            return 1;
        return 1 - static_cast<double>(m_rest.size()) / static_cast<double>(m_bytes->size());
    }

private:
    std::shared_ptr<const std::string> m_bytes;
    std::string_view m_rest;
};

class StreamSource : public ByteSource {
public:
    StreamSource(std::shared_ptr<KeptStream> stream, std::string name)
        : m_stream(std::move(stream))
        , m_name(std::move(name))
    {
    }

    std::size_t read(char* bytes, std::size_t most) override
    {
        const std::size_t count = m_stream->read(m_position, bytes, most, m_name);
        m_position += count;
        return count;
    }

    std::optional<double> fraction() const override { return std::nullopt; }

private:
    std::shared_ptr<KeptStream> m_stream;
    std::string m_name;
    std::uint64_t m_position = 0;
};

class PeekedSource : public ByteSource {
public:
    PeekedSource(Source source, std::size_t most)
        : m_source(std::move(source))
    {
        try {
            appendBytes(*m_source, m_head, most);
        } catch (const BrokenData&) {
            m_failure = std::current_exception();
        }
    }

    const std::string& head() const { return m_head; }

    std::size_t read(char* bytes, std::size_t most) override
    {
        if (m_head.empty() && m_failure)
            std::rethrow_exception(m_failure);
        if (m_head.empty())
            return m_source->read(bytes, most);
        const std::size_t count = m_head.copy(bytes, most);
        m_head.erase(0, count);
        return count;
    }

    bool skip(std::uint64_t bytes) override
    {
        if (bytes > m_head.size() && !m_source->skip(bytes - m_head.size()))
            return false;
        m_head.erase(0, static_cast<std::size_t>(std::min<std::uint64_t>(bytes, m_head.size())));
        return true;
    }

    std::optional<double> fraction() const override { return m_source->fraction(); }

private:
    Source m_source;
    std::string m_head;
    std::exception_ptr m_failure;
};

class RecodedSource : public ByteSource {
public:
    RecodedSource(Source source, TextEncoding encoding, bool returnsEndLines)
        : m_source(std::move(source))
        , m_encoding(encoding)
        , m_returnsEndLines(returnsEndLines)
    {
    }

    std::size_t read(char* bytes, std::size_t most) override
    {
        while (m_text.empty()) {
            const std::size_t left = m_raw.size();
            m_raw.resize(left + 65536);
            m_raw.resize(left + m_source->read(m_raw.data() + left, m_raw.size() - left));
            if (m_raw.size() == left)
                return 0;
            if (m_encoding == TextEncoding::Utf8)
                m_text.swap(m_raw);
            else
                m_raw.erase(0, appendUtf16(m_text, m_raw, m_encoding));
            if (m_returnsEndLines)
                std::replace(m_text.begin(), m_text.end(), '\r', '\n');
        }
        const std::size_t count = m_text.copy(bytes, most);
        m_text.erase(0, count);
        return count;
    }

    std::optional<double> fraction() const override { return m_source->fraction(); }

private:
    Source m_source;
    TextEncoding m_encoding;
    bool m_returnsEndLines;
    std::string m_raw;
    std::string m_text;
};

} // namespace

void appendBytes(ByteSource& source, std::string& bytes, std::size_t wanted)
{
    constexpr std::size_t step = std::size_t{1} << 18;
    for (std::size_t count = 1; count && bytes.size() < wanted;) {
        const std::size_t size = bytes.size();
        bytes.resize(size + std::min(step, wanted - size));
        try {
            count = source.read(bytes.data() + size, bytes.size() - size);
        } catch (...) {
            bytes.resize(size);
            throw;
        }
        bytes.resize(size + count);
    }
}

std::string firstBytes(ByteSource& source, std::size_t most)
{
    std::string bytes;
    try {
        appendBytes(source, bytes, most);
    } catch (const BrokenData&) {
        return bytes;
    }
    return bytes;
}

std::string peek(Source& source, std::size_t most)
{
    auto peeked = std::make_unique<PeekedSource>(std::move(source), most);
    std::string head = peeked->head();
    source = std::move(peeked);
    return head;
}

Source fileSource(const std::string& path)
{
    return std::make_unique<FileSource>(path);
}

Source memorySource(std::shared_ptr<const std::string> bytes)
{
    return std::make_unique<MemorySource>(std::move(bytes));
}

std::shared_ptr<KeptStream> keptStream(std::function<std::shared_ptr<std::istream>()> open)
{
    return std::make_shared<KeptStream>(std::move(open));
}

Source streamSource(std::shared_ptr<KeptStream> stream, std::string name)
{
    return std::make_unique<StreamSource>(std::move(stream), std::move(name));
}

Source textSource(Source source)
{
    const std::string head = peek(source, 65536);
    const TextEncoding encoding = encodingOf(head);
    const bool returnsEndLines = head.find('\n') == std::string::npos && head.find('\r') != std::string::npos;
    if (encoding != TextEncoding::Utf8 || returnsEndLines)
        source = std::make_unique<RecodedSource>(std::move(source), encoding, returnsEndLines);
    // A tool that keeps a file's BOM may add its own.
    const std::string start = peek(source, 12);
    source->skip(start.size() - withoutBom(start).size());
    return source;
}

} // namespace coalescope::tracing
