#pragma once

#include "views/figures/request/picture.h"

#include <QWidget>

class QLabel;
class QVBoxLayout;

namespace coalescope {

class GlossaryLabel;

/// The numbers of the shown request beside their ideals, the reason for them, and the rule with its evidence.
class ReasonPanel : public QWidget {
    Q_OBJECT

public:
    explicit ReasonPanel(QWidget* parent = nullptr);

    /// `allParts` is the sum over the requests that one access in the source became. Null hides the numbers.
    void setPicture(const Picture* picture, const Counts& allParts);
    void setWarnings(const std::vector<Diagnostic>& warnings);
    /// Adds a section under the others.
    void addSection(QWidget* section);

signals:
    void hovered(coalescope::LaneMask lanes);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QVBoxLayout* m_column;
    QWidget* m_body;
    std::vector<std::array<QLabel*, 3>> m_rows;
    QLabel* m_parts;
    GlossaryLabel* m_why;
    QLabel* m_badge;
    GlossaryLabel* m_rule;
    QLabel* m_source;
    QLabel* m_warnings;
    LaneMask m_culprits = 0;
};

} // namespace coalescope
