#include "app/window/results/playbackbar.h"

#include "app/session/document/workspace.h"
#include "views/controls/controls.h"

namespace coalescope {

PlaybackBar::PlaybackBar(Workspace& workspace, QWidget* parent)
    : QWidget(parent)
    , m_workspace(workspace)
    , m_play(makeButton("Play requests", "One after another, from the first"))
    , m_scope(makeCombo("Requests of", {"warp", "block"}))
    , m_job(this)
{
    using namespace std::chrono_literals;
    QPushButton* back = named(makeButton("‹", "The request before (Ctrl+Left)"), "Previous request");
    QPushButton* forward = named(makeButton("›", "The request after (Ctrl+Right)"), "Next request");
    for (QPushButton* button : {back, m_play, forward})
        button->setProperty("role", "tab");
    m_play->setCheckable(true);
    m_scope->setToolTip("In a block, the warps take turns, one request each, and wait at barriers");
    makeRow({back, m_play, forward, m_scope}, this)->setSpacing(static_cast<int>(metrics::gap) - 1);
    m_timer.setInterval(900ms);

    connect(back, &QPushButton::clicked, this, [this] { go(Playback::Previous); });
    connect(forward, &QPushButton::clicked, this, [this] { go(Playback::Next); });
    connect(m_play, &QPushButton::clicked, this, [this](bool playing) {
        setPlaying(playing);
        if (playing)
            go(Playback::First);
    });
    connect(&m_timer, &QTimer::timeout, this, [this] {
        if (!m_job.running())
            go(Playback::Next);
    });
    connect(&workspace.evaluator, &Evaluator::workloadChanged, this, [this] { setPlaying(false); });
    connect(&workspace.document, &Document::changed, &m_job, &LatestJob::cancel);
    connect(&m_job, &LatestJob::failed, this, [this](const InputError& error) {
        setPlaying(false);
        emit m_workspace.view.message(QString::fromUtf8(error.what()));
    });
}

void PlaybackBar::setPlaying(bool playing)
{
    m_play->setChecked(playing);
    if (playing)
        m_timer.start();
    else
        m_timer.stop();
}

void PlaybackBar::go(Playback way)
{
    if (!m_workspace.evaluator.current())
        return;
    const bool block = m_scope->currentIndex() == 1;
    m_job.start(
        [this, way, block, live = m_workspace.evaluator.live()](const Job& job, const LatestJob::Post& post) {
            post([this, way, block, next = live.workload->neighbour(live.shown.selection, way, block, {job.cancel})] {
                if (next) {
                    m_workspace.document.select(*next);
                    return;
                }
                setPlaying(false);
                emit m_workspace.view.message(
                    QString("This is the %1's %2 request.")
                        .arg(block ? "block" : "warp", way == Playback::Previous ? "first" : "last"));
            });
        },
        std::chrono::milliseconds(10));
}

} // namespace coalescope
