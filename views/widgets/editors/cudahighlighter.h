#pragma once

#include "views/scene/theme.h"

#include <QSyntaxHighlighter>

namespace coalescope {

class CudaHighlighter : public QSyntaxHighlighter {
public:
    CudaHighlighter(QTextDocument* document, const Theme& theme);

    void setTheme(const Theme& theme);
    /// For Triton's source.
    void setPython(bool isPython);

protected:
    void highlightBlock(const QString& text) override;

private:
    const Theme* m_theme;
    bool m_isPython = false;
};

} // namespace coalescope
