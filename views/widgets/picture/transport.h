#pragma once

#include <QElapsedTimer>
#include <QTimer>
#include <QWidget>

class QComboBox;
class QLabel;
class QPushButton;
class QSlider;

namespace coalescope {

/// Plays, pauses, steps and scrubs an animation. Time runs in steps, from 0 to the last. At rest it uses no timer.
class Transport : public QWidget {
    Q_OBJECT

public:
    explicit Transport(QWidget* parent = nullptr);

    /// A title for each step. The time moves to the end, unless it is playing or `keepTime` is set.
    void setSteps(const QStringList& titles, bool keepTime = false);
    /// For steps that are requests, whose titles count themselves. If it is playing, it goes on from `time`.
    void setRequests(const QStringList& titles, double time);

    double time() const { return m_time; }
    int lastStep() const { return static_cast<int>(m_titles.size()) - 1; }
    bool playing() const { return m_playing; }
    /// Where the time will come to rest.
    double destination() const { return m_timer.isActive() ? m_target : m_time; }

    void togglePlay();
    /// Plays to the end within a few seconds.
    void rush();
    bool isRushing() const { return m_rushSpeed > 0 && m_timer.isActive(); }
    void pause();
    /// From the last step, forwards starts again at the first.
    void step(int direction);
    void seek(double time);

signals:
    void timeChanged(double time);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void showTitle();
    void setTitles(const QStringList& titles);
    void glideTo(double target, bool playing);
    void tick();
    void setTime(double time);

    QPushButton* m_play;
    QSlider* m_slider;
    QLabel* m_label;
    QComboBox* m_speed;
    QStringList m_titles{QString()};
    QTimer m_timer;
    QElapsedTimer m_clock;
    double m_time = 0;
    double m_target = 0;
    double m_rest = 0; ///< seconds still to wait at this step
    bool m_playing = false;
    bool m_areRequests = false;
    double m_rushSpeed = 0; ///< steps a second; 0 unless it rushes
};

} // namespace coalescope
