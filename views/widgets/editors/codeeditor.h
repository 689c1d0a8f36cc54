#pragma once

#include "model/explain/diagnosis.h"
#include "model/support/diagnostic.h"
#include "views/widgets/editors/sourceedit.h"

#include <map>

namespace coalescope {

class CudaHighlighter;

/// The verdict of the worst access on a line.
struct LineBadge {
    QString text;
    Verdict verdict = Verdict::Ideal;
    int access = 0;
};

/// Edits CUDA source, with line numbers on the left and verdicts on the right.
class CodeEditor : public SourceEdit {
    Q_OBJECT

public:
    explicit CodeEditor(QWidget* parent = nullptr);

    /// Colours the text as Python, where it is otherwise coloured as CUDA.
    void setPython(bool isPython);
    /// By line, from 1.
    void setBadges(std::map<int, LineBadge> badges);
    /// Greys them until the next ones are set, as they belong to an earlier text.
    void fadeBadges();
    const std::map<int, LineBadge>& badges() const { return m_badges; }
    /// Marks the shown access and underlines the warnings. With `reveal`, scrolls to the access.
    void setPlaces(const std::optional<Place>& shown, std::vector<Diagnostic> warnings, bool reveal);
    const std::optional<Place>& shownPlace() const { return m_shown; }
    /// In the coordinates of this widget.
    QRect badgeRect(int line) const;

signals:
    void badgeClicked(int access);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    bool focusNextPrevChild(bool next) override;

private:
    void layOutMargins();
    void showMarks();
    void revealShown();
    void paintMargin(QWidget* margin);

    CudaHighlighter* m_highlighter;
    QWidget* m_numbers;
    QWidget* m_verdicts;
    std::map<int, LineBadge> m_badges;
    std::optional<Place> m_shown;
    bool m_reveal = false;
    bool m_faded = false;
    std::vector<Diagnostic> m_warnings;
};

} // namespace coalescope
