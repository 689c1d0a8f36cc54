#include "model/inputs/trace/bytes/decompress.h"

#include "model/text/wording.h"

#include <fmt/format.h>
#include <lzma.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <span>
#include <vector>

namespace coalescope::tracing {
namespace {

/// The largest dictionary that a file may ask for. `xz -9` needs 64 MiB, and `zstd --long` 128 MiB.
constexpr int windowBits = 29;
/// An inner layer can be fed empty streams without end.
constexpr std::uint64_t mostPadding = std::uint64_t{16} << 20;

class Decoder : public ByteSource {
public:
    Decoder(Source source, std::string_view name)
        : m_source(std::move(source))
        , m_name(name)
    {
    }

    Decoder(const Decoder&) = delete;
    Decoder& operator=(const Decoder&) = delete;

    std::size_t read(char* bytes, std::size_t most) override
    {
        // A failure is held back until what came before it has been handed over.
        while (m_failure.empty()) {
            if (m_packed.empty())
                m_packed = std::span(m_buffer).first(m_source->read(m_buffer.data(), m_buffer.size()));
            const bool ended = m_packed.empty();
            if (ended && m_betweenStreams)
                return 0;
            const DecoderStep step = decode(m_packed, {bytes, most}, ended);
            m_packed = m_packed.subspan(step.used);
            m_betweenStreams = step.endsStream;
            m_used += step.used;
            m_made += step.made;
            if (m_used > 2 * m_made + mostPadding)
                m_failure
                    = fmt::format("the {} data has over {} that unpack to nothing", m_name, byteSize(mostPadding));
            else if (!step.failure.empty())
                m_failure = fmt::format("the {} data is {}", m_name, step.failure);
            else if (ended && !step.made && !step.endsStream)
                m_failure = fmt::format("the {} data is cut short", m_name);
            if (step.made)
                return step.made;
        }
        throw BrokenData(m_failure);
    }

    std::optional<double> fraction() const override { return m_source->fraction(); }

protected:
    struct DecoderStep {
        std::size_t used = 0;
        std::size_t made = 0;
        bool endsStream = false;
        std::string_view failure;
    };

    static constexpr std::string_view damaged = "damaged, perhaps before this point too";

    virtual DecoderStep decode(std::span<const char> packed, std::span<char> plain, bool ended) = 0;

private:
    Source m_source;
    std::string_view m_name;
    std::vector<char> m_buffer = std::vector<char>(32768);
    std::span<const char> m_packed;
    std::uint64_t m_used = 0;
    std::uint64_t m_made = 0;
    bool m_betweenStreams = false;
    std::string m_failure;
};

class XzDecoder : public Decoder {
public:
    explicit XzDecoder(Source source)
        : Decoder(std::move(source), "xz")
    {
        if (lzma_stream_decoder(&m_stream, std::uint64_t{1} << windowBits, LZMA_CONCATENATED) != LZMA_OK)
            throw std::bad_alloc();
    }

    ~XzDecoder() override { lzma_end(&m_stream); }

private:
    DecoderStep decode(std::span<const char> packed, std::span<char> plain, bool ended) override
    {
        m_stream.next_in = reinterpret_cast<const std::uint8_t*>(packed.data());
        m_stream.avail_in = packed.size();
        m_stream.next_out = reinterpret_cast<std::uint8_t*>(plain.data());
        m_stream.avail_out = plain.size();
        const lzma_ret status = lzma_code(&m_stream, ended ? LZMA_FINISH : LZMA_RUN);
        DecoderStep step{packed.size() - m_stream.avail_in, plain.size() - m_stream.avail_out,
                         status == LZMA_STREAM_END};
        if (status == LZMA_MEMLIMIT_ERROR)
            step.failure = "packed with a dictionary of over 512 MiB: unpack it first";
        else if (status != LZMA_OK && status != LZMA_STREAM_END && status != LZMA_BUF_ERROR)
            step.failure = damaged;
        return step;
    }

    lzma_stream m_stream = LZMA_STREAM_INIT;
};

class GzipDecoder : public Decoder {
public:
    explicit GzipDecoder(Source source)
        : Decoder(std::move(source), "gzip")
    {
        constexpr int withGzipHeader = 16;
        if (inflateInit2(&m_stream, MAX_WBITS + withGzipHeader) != Z_OK)
            throw std::bad_alloc();
    }

    ~GzipDecoder() override { inflateEnd(&m_stream); }

private:
    DecoderStep decode(std::span<const char> packed, std::span<char> plain, bool) override
    {
        // Tapes and block devices fill a file up with zeros, which gzip itself passes over.
        if (m_stream.total_in == 0 && !packed.empty() && packed.front() == 0) {
            const auto end = std::find_if(packed.begin(), packed.end(), [](char byte) { return byte != 0; });
            return {static_cast<std::size_t>(end - packed.begin()), 0, true};
        }
        m_stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
        m_stream.avail_in = static_cast<uInt>(packed.size());
        m_stream.next_out = reinterpret_cast<Bytef*>(plain.data());
        m_stream.avail_out = static_cast<uInt>(plain.size());
        const int status = inflate(&m_stream, Z_NO_FLUSH);
        DecoderStep step{packed.size() - m_stream.avail_in, plain.size() - m_stream.avail_out, status == Z_STREAM_END};
        if (status == Z_STREAM_END)
            inflateReset(&m_stream);
        else if (status != Z_OK && status != Z_BUF_ERROR)
            step.failure = damaged;
        return step;
    }

    z_stream m_stream{};
};

class ZstdDecoder : public Decoder {
public:
    explicit ZstdDecoder(Source source)
        : Decoder(std::move(source), "zstd")
    {
        if (!m_stream)
            throw std::bad_alloc();
        ZSTD_DCtx_setParameter(m_stream, ZSTD_d_windowLogMax, windowBits);
    }

    ~ZstdDecoder() override { ZSTD_freeDCtx(m_stream); }

private:
    DecoderStep decode(std::span<const char> packed, std::span<char> plain, bool) override
    {
        // A call that fails reports no output, so the end of each block gets a call of its own.
        ZSTD_inBuffer in{packed.data(), std::min(packed.size(), m_wanted), 0};
        ZSTD_outBuffer out{plain.data(), plain.size(), 0};
        const std::size_t hint = ZSTD_decompressStream(m_stream, &out, &in);
        if (ZSTD_isError(hint))
            return {.failure = "damaged, or packed with a window of over 512 MiB"};
        m_wanted = std::max<std::size_t>(hint, 1);
        return {in.pos, out.pos, hint == 0};
    }

    ZSTD_DCtx* m_stream = ZSTD_createDCtx();
    std::size_t m_wanted = 1;
};

} // namespace

Source decompressed(Source source)
{
    using namespace std::string_view_literals;
    constexpr int mostLayers = 3;
    for (int layer = 0;; ++layer) {
        const std::string magic = peek(source, 6);
        if (magic == "\xFD\x37\x7A\x58\x5A\x00"sv)
            source = std::make_unique<XzDecoder>(std::move(source));
        else if (magic.starts_with("\x1F\x8B"))
            source = std::make_unique<GzipDecoder>(std::move(source));
        else if (magic.starts_with("\x28\xB5\x2F\xFD") || magic.starts_with("\x50\x2A\x4D\x18")) // pzstd's first frame
            source = std::make_unique<ZstdDecoder>(std::move(source));
        else
            break;
        if (layer == mostLayers)
            throw InputError(
                fmt::format("it is packed more than {} times over, which is the limit: unpack it first", mostLayers));
    }
    return source;
}

} // namespace coalescope::tracing
