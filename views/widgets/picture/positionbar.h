#pragma once

#include "model/workloads/shown.h"

#include <QWidget>

class QLabel;

namespace coalescope {

class NumberBox;
class Segments;

/// A number between two step buttons: "Warp ‹ 3 › of 8".
class Stepper : public QWidget {
    Q_OBJECT

public:
    explicit Stepper(const QString& name, QWidget* parent = nullptr);

    /// Counts from 0. With fewer than two to choose from, it hides. `more` says that `count` is a lower bound.
    void setPosition(std::uint64_t value, std::uint64_t count, bool more = false);
    /// The count gives way where the room is short. It is in the tooltip too.
    void setCountShown(bool shown);
    /// How much wider it would be with its count.
    int widthLeftOut() const;

signals:
    void picked(std::uint64_t value);

private:
    NumberBox* m_number;
    QLabel* m_count;
};

/// Chooses which request of an access is shown: its block, warp, loop iteration and part.
class PositionBar : public QWidget {
    Q_OBJECT

public:
    explicit PositionBar(QWidget* parent = nullptr);

    void setShown(const Shown& shown, bool allParts);
    bool hasChoices() const { return m_hasChoices; }

signals:
    void selected(const coalescope::Selection& selection);
    void allPartsChosen(bool all);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void fitCounts();

    Stepper* m_block;
    Stepper* m_warp;
    Stepper* m_iteration;
    QLabel* m_partLabel;
    Segments* m_parts;
    Selection m_selection;
    int m_part = 0;
    int m_partCount = 1;
    bool m_hasChoices = false;
};

} // namespace coalescope
