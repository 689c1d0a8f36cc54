#pragma once

#include "model/support/error.h"

#include <QElapsedTimer>
#include <QPlainTextEdit>

#include <optional>

namespace coalescope {

/// An editor for text that belongs to the document: undo is the document's, and errors are underlined in place.
class SourceEdit : public QPlainTextEdit {
    Q_OBJECT

public:
    explicit SourceEdit(const QString& name, QWidget* parent = nullptr);

    /// Changes only what differs, so that the cursor and the scroll position survive an undo.
    void setSource(const std::string& text);
    void setError(const std::optional<Place>& place);

signals:
    /// Keystrokes in quick succession share a gesture.
    void sourceEdited(const std::string& text, const QString& gesture);

protected:
    /// Shown under the error's underline.
    void setMarks(const QList<QTextEdit::ExtraSelection>& marks);
    QTextCursor cursorAt(const Place& place) const;

    void keyPressEvent(QKeyEvent* event) override;
    bool canInsertFromMimeData(const QMimeData* source) const override;

private:
    void showSelections();

    std::string m_source;
    std::optional<Place> m_error;
    QList<QTextEdit::ExtraSelection> m_marks;
    QElapsedTimer m_sinceEdit;
    QString m_gesture;
    bool m_setting = false;
};

/// One expression. It grows by a line when the text wraps.
class ExpressionEdit : public SourceEdit {
    Q_OBJECT

public:
    explicit ExpressionEdit(const QString& name, QWidget* parent = nullptr);

    /// Pasted text keeps its line ends, which may end comments.
    void setKeepsLines() { m_keepsLines = true; }

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void insertFromMimeData(const QMimeData* source) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void fitLines();

    bool m_keepsLines = false;
};

} // namespace coalescope
