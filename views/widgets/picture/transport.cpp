#include "views/widgets/picture/transport.h"

#include "views/controls/controls.h"

#include <QSlider>

#include <cmath>

namespace coalescope {
namespace {

constexpr int ticksPerStep = 100;
constexpr int frameMilliseconds = 16;
constexpr double secondsPerStep = 0.6;
/// Time to read the caption.
constexpr double secondsOfRest = 0.7;
constexpr std::array playSpeeds{0.25, 0.5, 1.0, 2.0, 4.0, 8.0};

} // namespace

Transport::Transport(QWidget* parent)
    : QWidget(parent)
    , m_play(makeButton("Play", "Play or pause (Space)"))
    , m_slider(named(new QSlider(Qt::Horizontal), "Time"))
    , m_label(makeLabel({}, "note"))
    , m_speed(makeCombo("Speed", {"¼×", "½×", "1×", "2×", "4×", "8×"}))
{
    QPushButton* back = named(makeButton("‹", "Previous step (Left)"), "Previous step");
    QPushButton* forward = named(makeButton("›", "Next step (Right)"), "Next step");
    m_play->setProperty("role", "primary");
    m_play->setMinimumWidth(static_cast<int>(textWidth("Pause", type::paneTitle) + metrics::margin + metrics::gap));
    m_label->setObjectName("Step");
    // Its width never follows its text, or the slider would jump. It gives way first where the row is short.
    m_label->setMaximumWidth(static_cast<int>(textWidth("Step 00 of 00 · 00nd transaction", type::note)));
    m_label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_speed->setCurrentIndex(2);
    m_slider->setSingleStep(ticksPerStep);
    m_slider->setPageStep(ticksPerStep);
    QHBoxLayout* row = makeRow({back, m_play, forward, m_slider, m_label, m_speed}, this);
    row->setStretchFactor(m_slider, 2);
    row->setStretchFactor(m_label, 3);
    row->insertSpacing(3, static_cast<int>(metrics::space));
    const auto side = static_cast<int>(metrics::margin);
    row->setContentsMargins(side, static_cast<int>(metrics::gap), side, static_cast<int>(metrics::space));

    m_timer.setInterval(frameMilliseconds);
    m_timer.setTimerType(Qt::PreciseTimer);
    connect(&m_timer, &QTimer::timeout, this, &Transport::tick);
    connect(m_play, &QPushButton::clicked, this, &Transport::togglePlay);
    connect(back, &QPushButton::clicked, this, [this] { step(-1); });
    connect(forward, &QPushButton::clicked, this, [this] { step(1); });
    connect(m_slider, &QSlider::valueChanged, this,
            [this](int ticks) { seek(static_cast<double>(ticks) / ticksPerStep); });
    connect(m_slider, &QSlider::sliderReleased, this, [this] { glideTo(std::round(m_time), false); });
}

void Transport::setSteps(const QStringList& titles, bool keepTime)
{
    m_areRequests = false;
    setTitles(titles);
    if (m_playing)
        m_target = lastStep();
    else
        pause();
    setTime(m_playing || keepTime ? std::min<double>(m_time, lastStep()) : lastStep());
}

void Transport::setRequests(const QStringList& titles, double time)
{
    m_areRequests = true;
    setTitles(titles);
    if (m_playing)
        m_target = lastStep();
    else
        pause();
    setTime(std::clamp<double>(time, 0, lastStep()));
}

void Transport::setTitles(const QStringList& titles)
{
    m_titles = titles.isEmpty() ? QStringList{QString()} : titles;
    setEnabled(lastStep() > 0);
    const QSignalBlocker blocker(m_slider);
    m_slider->setRange(0, lastStep() * ticksPerStep);
}

void Transport::togglePlay()
{
    if (m_playing) {
        glideTo(std::ceil(m_time), false);
        return;
    }
    const bool again = m_time >= lastStep();
    if (again)
        setTime(0);
    glideTo(lastStep(), true);
    m_rest = again ? secondsOfRest : 0;
}

void Transport::rush()
{
    constexpr double rushSeconds = 5;
    glideTo(lastStep(), false);
    m_rushSpeed = std::max((lastStep() - m_time) / rushSeconds, 1 / secondsPerStep);
}

void Transport::resizeEvent(QResizeEvent*)
{
    showTitle();
}

void Transport::pause()
{
    m_timer.stop();
    m_playing = false;
    m_play->setText("Play");
}

void Transport::step(int direction)
{
    const double from = m_playing ? m_time : destination();
    if (direction > 0 && from >= lastStep()) {
        seek(0);
        return;
    }
    setTime(from);
    glideTo(std::max(0.0, direction > 0 ? std::floor(from) + 1 : std::ceil(from) - 1), false);
}

void Transport::seek(double time)
{
    pause();
    setTime(std::clamp<double>(time, 0, lastStep()));
}

void Transport::glideTo(double target, bool playing)
{
    m_target = target;
    m_playing = playing;
    m_rest = 0;
    m_rushSpeed = 0;
    m_play->setText(playing ? "Pause" : "Play");
    m_clock.start();
    m_timer.start();
}

void Transport::tick()
{
    const double seconds = static_cast<double>(m_clock.restart()) / 1000
        * playSpeeds.at(static_cast<std::size_t>(m_speed->currentIndex()));
    if (m_rest > 0) {
        m_rest -= seconds;
        return;
    }
    const double distance = seconds * std::max(m_rushSpeed, 1 / secondsPerStep);
    const double nextStop = m_rushSpeed > 0 ? m_target : std::min(m_target, std::floor(m_time) + 1);
    setTime(m_target < m_time ? std::max(m_target, m_time - 2 * distance) : std::min(nextStop, m_time + distance));
    if (m_time == m_target) {
        pause();
    } else if (m_time == nextStop) {
        m_rest = m_areRequests ? secondsOfRest / 3 : secondsOfRest;
    }
}

void Transport::setTime(double time)
{
    m_time = time;
    const QSignalBlocker blocker(m_slider);
    m_slider->setValue(qRound(time * ticksPerStep));
    showTitle();
    emit timeChanged(time);
}

void Transport::showTitle()
{
    const auto current = static_cast<int>(std::ceil(m_time));
    QString text = m_areRequests
        ? m_titles.value(current)
        : QString("Step %1 of %2 · %3").arg(current + 1).arg(m_titles.size()).arg(m_titles.value(current));
    // The loop counters are in the picture too.
    if (m_areRequests && textWidth(text, type::note) > m_label->width())
        text = text.section(" · ", -1);
    m_label->setText(lastStep() > 0 ? elided(text, type::note, m_label->width()) : QString());
}

} // namespace coalescope
