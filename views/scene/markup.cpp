#include "views/scene/markup.h"

#include "views/scene/theme.h"

#include <QRegularExpression>
#include <QRegularExpressionMatch>

namespace coalescope {

namespace {

/// Its groups are code, bold and italics.
const QRegularExpression& spanPattern()
{
    static const QRegularExpression pattern(
        R"(`([^`]*)`|(?<![\w*)\]])\*\*(?=\S)(.+?)(?<=\S)\*\*(?![\w*])|(?<![\w*)\]])\*(?=[^\s*])([^*]+?)(?<=[\w.!?])\*(?![\w*(]))",
        QRegularExpression::UseUnicodePropertiesOption);
    return pattern;
}

QString lineToHtml(const QString& line, const std::function<QString(const QString&)>& decorate)
{
    QString html;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : spanPattern().globalMatch(line)) {
        html += decorate(line.mid(done, match.capturedStart() - done));
        if (match.hasCaptured(1))
            html += QString("<span style=\"font-family:'%1'\">%2</span>")
                        .arg(fontFamily(true), match.captured(1).toHtmlEscaped());
        else
            html += QString("<%1>%2</%1>")
                        .arg(match.hasCaptured(2) ? "b" : "i",
                             lineToHtml(match.captured(match.lastCapturedIndex()), decorate));
        done = match.capturedEnd();
    }
    return html + decorate(line.mid(done));
}

} // namespace

QString markupToHtml(const QString& text, const std::function<QString(const QString&)>& decorate)
{
    static const QRegularExpression item(R"(^ *(?:[-*]|(\d{1,2})\.) +)");
    QString html;
    QString openList;
    bool needsBreak = false;
    for (const QString& line : text.split('\n')) {
        const QRegularExpressionMatch marker = item.match(line);
        QString list;
        // A sentence may start with a number, and a list starts with 1.
        if (marker.hasCaptured(1))
            list = openList == "ol" || marker.captured(1) == "1" ? "ol" : "";
        else if (marker.hasMatch())
            list = "ul";

        if (list != openList && !openList.isEmpty())
            html += QString("</%1>").arg(openList);
        if (list != openList && !list.isEmpty())
            html += QString("<%1 style='margin-top:0;margin-bottom:0'>").arg(list);
        if (list.isEmpty())
            html += (needsBreak ? "<br>" : "") + lineToHtml(line, decorate);
        else
            html += QString("<li>%1</li>").arg(lineToHtml(line.mid(marker.capturedLength()), decorate));
        needsBreak = list.isEmpty();
        openList = list;
    }
    return openList.isEmpty() ? html : html + QString("</%1>").arg(openList);
}

QString withoutMarkup(const QString& text)
{
    QString plain;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : spanPattern().globalMatch(text)) {
        plain += text.mid(done, match.capturedStart() - done);
        plain += match.hasCaptured(1) ? match.captured(1) : withoutMarkup(match.captured(match.lastCapturedIndex()));
        done = match.capturedEnd();
    }
    return plain + text.mid(done);
}

} // namespace coalescope
