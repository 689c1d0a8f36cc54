#include "app/window/help/manualstyle.h"

#include "app/window/help/manualpages.h"

#include <QImage>
#include <QTextBlock>
#include <QTextCursor>
#include <QTextDocument>
#include <QTextList>
#include <QTextTable>

#include <algorithm>
#include <array>
#include <vector>

namespace coalescope {

namespace {

constexpr TextStyle manualProse{15};
constexpr TextStyle manualCell{14};
constexpr std::array manualHeadings{TextStyle{28, QFont::Bold}, TextStyle{20, QFont::Bold},
                                    TextStyle{16, QFont::DemiBold}};
constexpr qreal manualLeading = 122; ///< percent

/// A stretch of text in one format. A change of format merges fragments, so they are listed first.
struct ManualRun {
    QTextCursor cursor;
    QTextCharFormat format;
};

std::vector<ManualRun> runsOf(const QTextBlock& block)
{
    std::vector<ManualRun> runs;
    for (auto each = block.begin(); !each.atEnd(); ++each) {
        QTextCursor cursor(block);
        cursor.setPosition(each.fragment().position());
        cursor.setPosition(each.fragment().position() + each.fragment().length(), QTextCursor::KeepAnchor);
        runs.push_back({cursor, each.fragment().charFormat()});
    }
    return runs;
}

TextStyle textStyleOf(const QTextBlock& block)
{
    if (const int level = block.blockFormat().headingLevel(); level > 0)
        return manualHeadings.at(std::min(static_cast<std::size_t>(level), manualHeadings.size()) - 1);
    if (isLineOfCode(block))
        return type::code;
    return QTextCursor(block).currentTable() ? manualCell : manualProse;
}

void styleManualText(const QTextBlock& block, const QUrl& page, const Theme& theme)
{
    const TextStyle style = textStyleOf(block);
    for (auto& [cursor, format] : runsOf(block)) {
        if (format.isImageFormat()) {
            format.setProperty(QTextFormat::ImageName, page.resolved(QUrl(format.toImageFormat().name())).toString());
            cursor.setCharFormat(format);
            continue;
        }
        const bool isCode = !style.mono && (format.fontFixedPitch() || format.hasProperty(QTextFormat::FontFamilies));
        QFont font = fontOf(isCode ? type::code.sized(style.size - 1) : style);
        font.setItalic(format.fontItalic());
        if (format.fontWeight() > QFont::Normal && style.weight == QFont::Normal)
            font.setWeight(QFont::DemiBold);
        QTextCharFormat styled;
        styled.setFont(font);
        if (const QUrl target = page.resolved(QUrl(format.anchorHref())); format.isAnchor() && isManualPage(target)) {
            styled.setAnchor(true);
            styled.setAnchorHref(target.toString());
            styled.setForeground(theme.accent);
            styled.setFontUnderline(true);
        }
        if (block.blockFormat().headingLevel() > 0 && cursor.selectionStart() == block.position()) {
            styled.setAnchor(true);
            styled.setAnchorNames({anchorOfHeading(block.text())});
        }
        cursor.setCharFormat(styled);
    }
}

void spaceManualBlock(const QTextBlock& block)
{
    QTextCursor cursor(block);
    QTextBlockFormat format = block.blockFormat();
    const auto setMargins = [&](qreal top, qreal bottom) {
        format.setTopMargin(top);
        format.setBottomMargin(bottom);
    };
    const bool hasPicture = block.text().contains(QChar::ObjectReplacementCharacter);
    if (format.headingLevel() > 0) {
        setMargins(format.headingLevel() > 1 ? metrics::margin : 0, metrics::space);
    } else if (isLineOfCode(block)) {
        setMargins(shareBoxOfCode(block, block.previous()) ? 0 : metrics::margin,
                   shareBoxOfCode(block, block.next()) ? 0 : metrics::margin);
        format.setLeftMargin(metrics::panelPadding);
        format.setRightMargin(metrics::panelPadding);
        format.setNonBreakableLines(false);
    } else if (hasPicture) {
        setMargins(metrics::wideSpace, metrics::wideSpace);
    } else if (cursor.currentTable() || block.text().isEmpty()) {
        setMargins(0, 0);
    } else {
        setMargins(block.textList() ? metrics::gap : metrics::space, block.textList() ? metrics::gap : metrics::space);
        format.setLineHeight(manualLeading, QTextBlockFormat::ProportionalHeight);
    }
    cursor.setBlockFormat(format);
}

void styleManualTable(QTextTable& table, const Theme& theme)
{
    QTextTableFormat format = table.format();
    format.setWidth(QTextLength(QTextLength::PercentageLength, 100));
    format.setBorder(0);
    format.setBorderCollapse(true);
    format.setCellSpacing(0);
    format.setCellPadding(metrics::space - metrics::boldStroke);
    format.setTopMargin(metrics::space);
    format.setBottomMargin(metrics::space);
    table.setFormat(format);
    for (int row = 0; row < table.rows(); ++row) {
        for (int column = 0; column < table.columns(); ++column) {
            QTextTableCell cell = table.cellAt(row, column);
            QTextTableCellFormat cellFormat = cell.format().toTableCellFormat();
            cellFormat.setBottomBorder(metrics::hair);
            cellFormat.setBottomBorderStyle(QTextFrameFormat::BorderStyle_Solid);
            cellFormat.setBottomBorderBrush(theme.rule);
            if (row == 0)
                cellFormat.setBackground(theme.panel);
            cell.setFormat(cellFormat);
        }
    }
}

} // namespace

bool isLineOfCode(const QTextBlock& block)
{
    return block.isValid() && block.blockFormat().hasProperty(QTextFormat::BlockCodeLanguage);
}

bool shareBoxOfCode(const QTextBlock& line, const QTextBlock& other)
{
    const auto languageOf
        = [](const QTextBlock& block) { return block.blockFormat().stringProperty(QTextFormat::BlockCodeLanguage); };
    return isLineOfCode(line) && isLineOfCode(other) && languageOf(line) == languageOf(other);
}

void typesetManualPage(QTextDocument& document, const QUrl& page, const Theme& theme)
{
    document.setIndentWidth(metrics::margin);
    // Qt 6.4 spoils the first cell of a table that comes right after code, so a paragraph without width goes between.
    document.setMarkdown(manualMarkdownOf(page).replace("```\n\n|", "```\n\n\u200B\n\n|"),
                         QTextDocument::MarkdownFeatures(QTextDocument::MarkdownDialectGitHub)
                             | QTextDocument::MarkdownNoHTML);
    QTextCursor change(&document);
    change.beginEditBlock();
    // In a table, GitHub takes the backslash off a bar even in code. Qt leaves it there.
    for (QTextCursor bar = document.find("\\|"); !bar.isNull(); bar = document.find("\\|", bar)) {
        if (bar.currentTable())
            bar.insertText("|");
    }
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        styleManualText(block, page, theme);
        spaceManualBlock(block);
    }
    for (QTextFrame* frame : document.rootFrame()->childFrames()) {
        if (auto* table = qobject_cast<QTextTable*>(frame))
            styleManualTable(*table, theme);
    }
    change.endEditBlock();
}

void fitManualPictures(QTextDocument& document, qreal width, qreal pixelRatio)
{
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        for (auto& [cursor, format] : runsOf(block)) {
            if (!format.isImageFormat())
                continue;
            QTextImageFormat picture = format.toImageFormat();
            // Scaled with its palette, a picture would be dithered.
            const QImage whole = QImage(manualResourceOf(QUrl(picture.name()))).convertToFormat(QImage::Format_RGB32);
            if (whole.isNull())
                continue;
            const qreal shown = std::min<qreal>(width, whole.width());
            QImage scaled = whole.scaledToWidth(qRound(shown * pixelRatio), Qt::SmoothTransformation);
            scaled.setDevicePixelRatio(pixelRatio);
            document.addResource(QTextDocument::ImageResource, QUrl(picture.name()), scaled);
            picture.setWidth(shown);
            picture.setHeight(scaled.height() / pixelRatio);
            cursor.setCharFormat(picture);
        }
    }
}

} // namespace coalescope
