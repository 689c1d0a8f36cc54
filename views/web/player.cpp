#include "views/web/player.h"

#include "model/analysis/reportjson.h"
#include "model/analysis/reporttext.h"
#include "model/analysis/variations.h"
#include "model/support/error.h"
#include "model/text/wording.h"
#include "model/workloads/inputtypes.h"
#include "views/export/exporters.h"
#include "views/export/svgelement.h"
#include "views/scene/qttext.h"
#include "views/web/framepacker.h"
#include "views/web/html.h"

#include <QByteArray>
#include <QSizeF>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

namespace coalescope {

namespace {

constexpr qreal wideLayout = 800;
constexpr qreal phoneLayout = 344;
constexpr std::size_t mostFramesOfPage = 30'000;

FigureSource noticeFigure(const std::string& cause)
{
    return {[text = qt(capitalized(cause))](const PictureState&, const FigureParts&, const Theme& theme,
                                            const QSizeF& room) {
        return composeNotice("Nothing to draw", text, theme, room);
    }};
}

/// One frame that gives no count away, and has no callouts, which might.
FigureSource secretFigure(const FigureSource& source)
{
    Scenario scenario = *source.scenario;
    if (typeOf(scenario.view).givesCostAway)
        scenario.view = View::Request;
    const FigureSource plain = figureOf(scenario, *source.subject);
    return {[plain](const PictureState&, const FigureParts& parts, const Theme& theme, const QSizeF& room) {
        return plain.sceneAt({.time = static_cast<double>(plain.stillStep()), .hideCost = true}, parts, theme, room);
    }};
}

FigureSource withSpotlight(FigureSource source, LaneMask lanes)
{
    source.sceneAt = [compose = source.sceneAt, lanes](PictureState state, const FigureParts& parts, const Theme& theme,
                                                       const QSizeF& room) {
        state.selected |= lanes;
        return compose(state, parts, theme, room);
    };
    return source;
}

/// The tip of a hotspot is the same at every step, except among the arrays of a launch.
class Tips {
public:
    explicit Tips(const FigureSource& source)
        : m_source(source)
    {
    }

    QString operator()(const Hotspot& spot)
    {
        QString& tip = m_tips[{spot.kind, spot.pane, spot.index, spot.lanes}];
        const bool isWorthWords = spot.kind == Hotspot::Kind::Lane || spot.kind == Hotspot::Kind::Transfer;
        if (tip.isEmpty() && m_source.describe && isWorthWords)
            tip = m_source.describe(spot).replace('\n', ". ");
        else if (tip.isEmpty())
            tip = qt(capitalized(laneList(spot.lanes)));
        return tip;
    }

private:
    const FigureSource& m_source;
    std::map<std::tuple<Hotspot::Kind, int, int, LaneMask>, QString> m_tips;
};

class PlayerData {
public:
    PlayerData(const FigureSource& source, const FigureOptions& options, const PlayerOptions& player)
        : m_source(source)
        , m_options(options)
        , m_player(player)
    {
        if (!options.sliders.empty() || !options.gpus.empty() || player.challenge) {
            if (!source.subject)
                throw InputError("a chart takes no sliders and no switch of GPUs");
            m_variations.emplace(*source.scenario, options.sliders, options.gpus);
        }
    }

    const std::optional<Variations>& variations() const { return m_variations; }

    QByteArray packed()
    {
        Json states = Json::array();
        const bool hasStates = m_player.cost != PlayerOptions::Cost::LeftOut;
        const std::size_t count = m_variations ? m_variations->size() : 1;
        if (hasStates)
            checkFrames(count);
        for (std::size_t state = 0; hasStates && state < count; ++state) {
            m_options.job.report(static_cast<double>(state) / static_cast<double>(count));
            m_options.job.stopIfCancelled();
            states.push_back(stateJson(state, count));
        }
        Json secret = m_player.cost == PlayerOptions::Cost::Shown ? Json() : filmsJson(secretFigure(m_source));

        Json first = Json::array();
        for (const FramePacker::Frame& frame : m_firstFrames)
            first.push_back(m_packer.runsOf({}, frame));

        Json root = std::move(m_packer).tables();
        root["states"] = std::move(states);
        root["secret"] = std::move(secret);
        root["widths"] = widths();
        root["font"] = svgFontFamily().toStdString();
        root["first"] = std::move(first);
        // qCompress puts the length before zlib's stream, which browsers unpack.
        const QByteArray bytes
            = qCompress(QByteArray::fromStdString(root.dump(-1, ' ', false, Json::error_handler_t::replace)), 8).mid(4);

        return bytes.toBase64();
    }

private:
    std::array<qreal, 2> widths() const
    {
        return {m_options.size.width == FigureSize().width ? wideLayout : m_options.size.width, phoneLayout};
    }
    std::string howToNarrow() const { return m_variations ? m_variations->howToNarrow() : "Choose another view"; }

    FigureSource figureAt(std::size_t state) const
    {
        if (!m_variations)
            return m_source;
        try {
            const Scenario scenario = m_variations->scenarioAt(state);
            const Exhibit live = m_variations->exhibitOf(scenario, {m_options.job.cancel});
            return figureOf(scenario, {live, exhibitsOf(scenario, live), m_source.subject->style});
        } catch (const InputError& error) {
            return noticeFigure(error.cause());
        }
    }

    /// From a few states, so that the refusal comes at once.
    void checkFrames(std::size_t states) const
    {
        constexpr std::size_t samples = 7;
        std::size_t steps = 0;
        for (std::size_t sample = 0; sample < samples; ++sample)
            steps += static_cast<std::size_t>(figureAt((states - 1) * (2 * sample + 1) / (2 * samples)).lastStep) + 1;
        if (const std::size_t frames = steps * states / samples; frames > mostFramesOfPage)
            throw LimitError(
                fmt::format("this page would have {} states with about {} steps in all, and may have {} steps. {}",
                            grouped(states), grouped(frames), grouped(mostFramesOfPage), howToNarrow()));
    }

    Json stateJson(std::size_t state, std::size_t states)
    {
        FigureSource figure = figureAt(state);
        Json object = filmsJson(withSpotlight(figure, m_player.spotlight));
        try {
            if (figure.subject && m_options.parts.numbers)
                addTotals(object, *figure.subject->live.workload, states);
            if (m_player.challenge) {
                const ChallengeResult result
                    = judgeChallenge(*m_player.challenge, m_variations->scenarioAt(state), {m_options.job.cancel});
                object["met"] = result.met;
                object["status"] = result.status;
            }
        } catch (const InputError& error) {
            object["status"] = capitalized(error.cause()) + '.';
        }
        return object;
    }

    /// Large launches are estimated, so that a page takes about as long as one large count.
    void addTotals(Json& object, const Workload& workload, std::size_t states) const
    {
        constexpr std::uint64_t mostBlocksInAll = 100'000;
        const Job job{m_options.job.cancel};
        const std::uint64_t blocks = mostBlocksInAll / states;
        const Report report = workload.kernel() && workload.kernel()->grid.volume() > blocks
            ? workload.estimate(blocks, job)
            : workload.analyze(job);
        for (const std::vector<std::string>& row : totalsRows(report.totals, workload.gpu()))
            object["totals"].push_back(fmt::format("{}: {}, {}", capitalized(row.at(0)), row.at(1), row.at(2)));
        if (const Diagnostic* doubt = firstThatClearsExact(report.warnings))
            object["totals"].push_back("Not exact: " + doubt->cause);
    }

    Json filmsJson(const FigureSource& figure)
    {
        Json object{{"rest", figure.stillStep()}};
        Tips tips(figure);
        for (std::size_t layout = 0; layout < m_firstFrames.size(); ++layout) {
            FigureOptions day = m_options;
            day.size = {widths().at(layout)};
            const FigureOptions night = m_options.followsScheme ? day.darkened() : day;
            const FigureFilm light(figure, day);

            Json& film = object["films"].emplace_back(Json::array());
            FramePacker::Frame before = m_firstFrames.at(layout);
            for (int step = 0; step <= figure.lastStep; ++step) {
                const Scene scene = light.frameAt(step);
                FramePacker::Frame frame
                    = m_packer.frameOf(scene, [&] { return FigureFilm(figure, night).frameAt(step); }, std::ref(tips));
                if (m_firstFrames.at(layout).empty())
                    before = m_firstFrames.at(layout) = frame;
                film.push_back({qCeil(scene.size.height()), m_packer.textIndex(scene.description),
                                m_packer.runsOf(before, frame)});
                before = std::move(frame);
            }
        }
        return object;
    }

    const FigureSource& m_source;
    const FigureOptions& m_options;
    const PlayerOptions& m_player;
    std::optional<Variations> m_variations;
    FramePacker m_packer;
    std::array<FramePacker::Frame, 2> m_firstFrames; ///< of each layout. The first frame of every state builds on it
};

QString stillHtml(const FigureSource& source, FigureOptions options)
{
    options.size = {options.size.width == FigureSize().width ? wideLayout : options.size.width};
    options.steps.clear();
    ExportOptions file{.transparent = true, .theme = options.colours(), .isInline = true};
    if (options.followsScheme)
        file.dark = stillOf(source, options.darkened());
    return QString::fromUtf8(toSvg(stillOf(source, options), file));
}

QString settingsHtml(const Variations& variations)
{
    QString html;
    std::size_t start = variations.start();
    for (const SweepAxis& slider : std::vector(variations.sliders().rbegin(), variations.sliders().rend())) {
        const std::vector<std::int64_t> values = slider.values();
        html.prepend(QString("<label><code>%1</code> <input type=\"range\" class=\"setting\" name=\"%1\" min=\"%2\" "
                             "max=\"%3\" step=\"%4\" value=\"%5\"> <output aria-hidden=\"true\"></output></label>\n")
                         .arg(escaped(slider.parameter), QString::number(slider.from), QString::number(values.back()),
                              QString::number(slider.step), QString::number(values[start % values.size()])));
        start /= values.size();
    }
    if (variations.gpus().size() < 2)
        return html;
    html += "<label>GPU <select class=\"gpu\">";
    for (std::size_t index = 0; const GpuChoice& gpu : variations.gpus())
        html += QString("<option value=\"%1\"%2>%3</option>")
                    .arg(escaped(gpu.resolve().id), index++ == start ? " selected" : "",
                         escaped(gpu.resolve().caption()));
    return html + "</select></label>\n";
}

/// The controls stand above the picture, so that they stay under the pointer when its height changes.
constexpr const char* playerSkeleton = R"(<figure class="player">
<div class="controls" hidden>
<div class="settings">%2</div>
<div class="transport">
<button type="button" class="play">Play</button>
<button type="button" class="back" aria-label="Previous step">←</button>
<button type="button" class="forward" aria-label="Next step">→</button>
<input type="range" class="scrubber" aria-label="Step" min="0" value="0"> <output class="position"></output>
</div>
</div>
<div class="picture">%1</div>
<div class="results" hidden>
<p class="tip" aria-live="polite"></p>
<ul class="totals" aria-label="Totals" aria-live="polite"></ul>
<details><summary>The picture in words</summary><p class="description"></p></details>
</div>
<script type="application/octet-stream">%3</script>
</figure>
)";

} // namespace

QString playerHtml(const FigureSource& source, const FigureOptions& options, const PlayerOptions& player)
{
    PlayerData data(source, options, player);
    const QString packed = QString::fromLatin1(data.packed());
    const FigureSource still
        = player.cost == PlayerOptions::Cost::Shown ? withSpotlight(source, player.spotlight) : secretFigure(source);
    return QString(playerSkeleton)
        .arg(stillHtml(still, options), data.variations() ? settingsHtml(*data.variations()) : QString(), packed);
}

std::vector<SweepAxis> usualSliders(const FigureSource& source, std::size_t mostFrames)
{
    // A request that is spread out has many more steps than one that is not.
    constexpr std::size_t usualSteps = 20;
    std::vector<SweepAxis> sliders;
    if (!source.subject || !source.scenario->input.hasLaunch())
        return sliders;
    std::size_t frames = std::max(static_cast<std::size_t>(source.lastStep) + 1, usualSteps);
    for (const SweepAxis& axis : possibleSliders(*source.scenario)) {
        if (!source.scenario->input.options().values.contains(axis.parameter)
            || sliders.size() == Variations::mostSliders || frames * axis.values().size() > mostFrames)
            continue;
        frames *= axis.values().size();
        sliders.push_back(axis);
    }
    return sliders;
}

} // namespace coalescope
