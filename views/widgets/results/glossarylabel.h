#pragma once

#include <QLabel>

namespace coalescope {

/// A paragraph whose terms explain themselves on hover. It takes the Markdown of markup.h.
class GlossaryLabel : public QLabel {
    Q_OBJECT

public:
    explicit GlossaryLabel(const QString& name, QWidget* parent = nullptr);

    /// Hides the label while there is no text.
    void setWords(const QString& words);
    const QString& words() const { return m_words; }

protected:
    void changeEvent(QEvent* event) override;

private:
    void render();

    QString m_words;
};

/// What the terms in some words mean; empty if they hold none.
QString glossaryTip(const QString& words);
void showGlossary(QWidget* parent);

} // namespace coalescope
