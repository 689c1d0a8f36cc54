#include "views/widgets/editors/cudahighlighter.h"

#include "model/memory/elementtype.h"

#include <QRegularExpression>
#include <QSet>

namespace coalescope {

namespace {

/// Invalid for a token that stays plain.
QColor colourOfToken(const QString& word, const Theme& theme)
{
    static const QSet<QString> keywords{
        "alignas",   "asm",      "auto",    "break",    "case",        "class",    "const",
        "constexpr", "continue", "default", "do",       "else",        "enum",     "extern",
        "false",     "for",      "if",      "inline",   "namespace",   "operator", "reinterpret_cast",
        "return",    "signed",   "sizeof",  "static",   "static_cast", "struct",   "switch",
        "template",  "true",     "typedef", "typename", "union",       "using",    "void",
        "volatile",  "while"};
    static const QSet<QString> builtIns{"threadIdx", "blockIdx", "blockDim", "gridDim", "warpSize"};

    if (word.startsWith('/'))
        return theme.muted;
    if (word.startsWith('"') || word.front().isDigit())
        return theme.fair;
    if (builtIns.contains(word))
        return theme.good;
    if (word.startsWith('#') || word.startsWith("__"))
        return theme.series(3);
    if (keywords.contains(word) || findElementType(word.toStdString()))
        return theme.accent;
    return {};
}

} // namespace

CudaHighlighter::CudaHighlighter(QTextDocument* document, const Theme& theme)
    : QSyntaxHighlighter(document)
    , m_theme(&theme)
{
}

void CudaHighlighter::setTheme(const Theme& theme)
{
    if (std::exchange(m_theme, &theme) != &theme)
        rehighlight();
}

void CudaHighlighter::setPython(bool isPython)
{
    if (std::exchange(m_isPython, isPython) != isPython)
        rehighlight();
}

void CudaHighlighter::highlightBlock(const QString& text)
{
    enum { InCode, InComment };
    constexpr qsizetype longestHighlighted = 2000;
    static const QRegularExpression token(R"(//.*|/\*|"(?:[^"\\]|\\.)*"|^\s*#\s*\w+|\w[\w']*)");

    static const QRegularExpression pythonToken(R"(#.*|"(?:[^"\\]|\\.)*"|\w+)");
    bool inComment = previousBlockState() == InComment;
    for (qsizetype at = 0, commentStart = 0; at < std::min(text.size(), longestHighlighted);) {
        if (inComment) {
            const qsizetype close = text.indexOf("*/", at);
            inComment = close < 0;
            at = inComment ? text.size() : close + 2;
            setFormat(static_cast<int>(commentStart), static_cast<int>(at - commentStart), m_theme->muted);
            continue;
        }
        const QRegularExpressionMatch match = (m_isPython ? pythonToken : token).match(text, at);
        if (!match.hasMatch())
            break;
        const QString word = match.captured().trimmed();
        at = match.capturedEnd();
        commentStart = match.capturedStart();
        inComment = word == "/*";
        const QColor colour = m_isPython && word.startsWith('#') ? m_theme->muted : colourOfToken(word, *m_theme);
        if (colour.isValid())
            setFormat(static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength()), colour);
    }
    setCurrentBlockState(inComment ? InComment : InCode);
}

} // namespace coalescope
