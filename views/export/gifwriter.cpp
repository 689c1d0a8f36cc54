#include "views/export/exporters.h"
#include "views/export/gifstream.h"

#include <QHash>

#include <algorithm>
#include <cmath>

namespace coalescope {
namespace {

constexpr std::size_t gifColours = GifStream::mostColours;
constexpr qsizetype largestGif = 2'900'000;
constexpr std::uint16_t tweenCentiseconds = 5;
constexpr std::uint16_t stepCentiseconds = 110;
constexpr std::uint16_t endCentiseconds = 300;

/// The commonest colours of some frames, kept a little apart so that edges get their share.
class GifPalette {
public:
    explicit GifPalette(const std::vector<QImage>& samples)
    {
        QHash<QRgb, int> pixels;
        for (const QImage& image : samples) {
            const auto* data = reinterpret_cast<const QRgb*>(image.constBits());
            for (qsizetype i = 0; i < image.sizeInBytes() / 4; i += 3)
                ++pixels[data[i]];
        }
        std::vector<std::pair<int, QRgb>> ranked;
        for (auto entry = pixels.cbegin(); entry != pixels.cend(); ++entry)
            ranked.emplace_back(-entry.value(), entry.key());
        std::sort(ranked.begin(), ranked.end());
        for (const auto& [count, colour] : ranked) {
            const int apart = m_colours.size() < gifColours / 4 ? 9 : 200;
            if (m_colours.size() < gifColours
                && (m_colours.empty() || distance(colour, m_colours[nearest(colour)]) > apart))
                m_colours.push_back(colour);
        }
    }

    const std::vector<QRgb>& colours() const { return m_colours; }

    std::vector<std::uint8_t> indexed(const QImage& image)
    {
        const auto* data = reinterpret_cast<const QRgb*>(image.constBits());
        std::vector<std::uint8_t> indices(static_cast<std::size_t>(image.sizeInBytes() / 4));
        for (std::size_t i = 0; i < indices.size(); ++i) {
            if (i > 0 && data[i] == data[i - 1]) {
                indices[i] = indices[i - 1];
                continue;
            }
            const auto known = m_known.constFind(data[i]);
            indices[i] = known != m_known.cend() ? *known : *m_known.insert(data[i], nearest(data[i]));
        }
        return indices;
    }

private:
    static int distance(QRgb a, QRgb b)
    {
        const auto square = [](int x) { return x * x; };
        return square(qRed(a) - qRed(b)) + square(qGreen(a) - qGreen(b)) + square(qBlue(a) - qBlue(b));
    }

    std::uint8_t nearest(QRgb colour) const
    {
        const auto best = std::min_element(m_colours.begin(), m_colours.end(),
                                           [&](QRgb a, QRgb b) { return distance(a, colour) < distance(b, colour); });
        return static_cast<std::uint8_t>(best - m_colours.begin());
    }

    std::vector<QRgb> m_colours;
    QHash<QRgb, std::uint8_t> m_known;
};

QByteArray encodeGif(const std::function<QImage(double)>& imageAt, int lastStep, int framesPerStep, const Job& job)
{
    const std::vector<QImage> samples{imageAt(lastStep), imageAt(0), imageAt(lastStep / 2.0), imageAt(lastStep * 0.8)};
    GifPalette palette(samples);
    GifStream gif(samples.front().size(), palette.colours());
    const int lastFrame = lastStep * framesPerStep;
    const std::uint16_t rest = lastStep > 16 ? stepCentiseconds / 3 : stepCentiseconds;
    for (int frame = 0; frame <= lastFrame && gif.size() <= largestGif; ++frame) {
        job.report(frame / (lastFrame + 1.0));
        job.stopIfCancelled();
        const std::uint16_t delay = frame % framesPerStep ? tweenCentiseconds : rest;
        gif.addFrame(palette.indexed(imageAt(static_cast<double>(frame) / framesPerStep)),
                     frame == lastFrame ? endCentiseconds : delay);
    }
    return gif.finish();
}

} // namespace

QByteArray toGif(const std::function<Scene(double)>& sceneAt, int lastStep, qreal scale, const Job& job)
{
    const QSizeF size = sceneAt(0).size.expandedTo(sceneAt(lastStep).size);
    // Beyond this, not even a few frames fit, and each would take long to draw.
    constexpr qreal mostPixels = 16e6;
    scale = std::min(scale, std::sqrt(mostPixels / (size.width() * size.height())));
    // Motion gives way first, then size, until the file is small enough to mail or post.
    constexpr int mostFrames = 120;
    for (int framesPerStep = std::clamp(mostFrames / std::max(lastStep, 1), 1, 10);;) {
        const auto imageAt = [&](double time) {
            // At rest a comparison drops its captions, and its panes would jump as the loop ends.
            Scene scene = sceneAt(lastStep > 0 ? std::min(time, lastStep - 1e-6) : time);
            scene.size = size;
            return toImage(scene, {.scale = scale});
        };
        if (QByteArray bytes = encodeGif(imageAt, lastStep, framesPerStep, job); bytes.size() <= largestGif)
            return bytes;
        if (framesPerStep > 1)
            framesPerStep /= 2;
        else
            scale *= 0.75;
    }
}

} // namespace coalescope
