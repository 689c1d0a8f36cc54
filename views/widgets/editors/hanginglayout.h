#pragma once

#include <QPlainTextDocumentLayout>

namespace coalescope {

/// Indents the rest of a wrapped line past its start, so that code keeps its shape in a narrow panel.
class HangingLayout : public QPlainTextDocumentLayout {
public:
    using QPlainTextDocumentLayout::QPlainTextDocumentLayout;

    QRectF blockBoundingRect(const QTextBlock& block) const override;

private:
    void hang(QTextBlock block) const;
};

} // namespace coalescope
