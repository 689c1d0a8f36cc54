#pragma once

#include <QFrame>

namespace coalescope {

/// Above the first example that a new user sees: three ways in.
class WelcomeBar : public QFrame {
    Q_OBJECT

public:
    explicit WelcomeBar(QWidget* parent = nullptr);

    /// True until the user has taken one of the ways, or has closed the bar.
    static bool isDue();

signals:
    void learnChosen();
    void analyseChosen();
    void figureChosen();
    void manualRequested();
    /// Comes before the signal of a way.
    void answered();
};

} // namespace coalescope
