#pragma once

#include "model/advice/layout.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLabel;

namespace coalescope {

class NumberBox;
class SceneView;
class Evaluator;
class LayoutTrial;

/// The controls of a LayoutTrial.
class LayoutPage : public QWidget {
    Q_OBJECT

public:
    LayoutPage(LayoutTrial& trial, const Evaluator& evaluator, QWidget* parent = nullptr);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void follow();
    void followPicture();
    void startOver();
    void rewrite();
    const LayoutTarget* target() const;
    LayoutChange change() const;

    LayoutTrial& m_trial;
    QComboBox* m_array;
    QWidget* m_tileControls;
    NumberBox* m_padding;
    QCheckBox* m_transposed;
    std::array<NumberBox*, 3> m_swizzle;
    QWidget* m_structControls;
    QComboBox* m_structs;
    NumberBox* m_structPadding;
    QComboBox* m_alignment;
    QLabel* m_note;
    SceneView* m_view;
    QString m_shownArray; ///< that of the picture, when it was last looked at
};

} // namespace coalescope
