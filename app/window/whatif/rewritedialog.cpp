#include "app/window/whatif/rewritedialog.h"

#include "app/session/whatif/fixsearch.h"
#include "model/support/paths.h"
#include "model/text/linediff.h"
#include "model/workloads/inputtypes.h"
#include "views/controls/appearance.h"
#include "views/controls/controls.h"
#include "views/scene/qttext.h"
#include "views/scene/theme.h"

#include <QClipboard>
#include <QDialog>
#include <QGuiApplication>
#include <QLabel>
#include <QObject>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QString>
#include <QTextBlockFormat>
#include <QTextCharFormat>
#include <QTextCursor>
#include <QVBoxLayout>
#include <QWidget>

#include <fmt/format.h>

#include <string>

namespace coalescope {

namespace {

void fillWithDiff(QPlainTextEdit* editor, const QString& diff, const Theme& theme)
{
    QTextCursor cursor(editor->document());
    for (const QString& line : diff.split('\n').mid(2)) {
        QTextBlockFormat block;
        QTextCharFormat letters;
        if (line.startsWith('+') || line.startsWith('-'))
            block.setBackground(theme.tint(line.startsWith('+') ? theme.good : theme.poor, 0.16));
        letters.setForeground(line.startsWith('@') ? theme.muted : theme.ink);
        cursor.setBlockFormat(block);
        cursor.insertText(line, letters);
        cursor.insertBlock({});
    }
    editor->moveCursor(QTextCursor::Start);
}

} // namespace

void showRewrite(const Fix& fix, const UserInput& input, FixSearch& search, QWidget* parent)
{
    const UserInput& after = fix.rewrite.input;
    const auto textOf = [&](const UserInput& version) {
        return typeOf(after).code->text(version) + (typeOf(after).hasSource ? "" : "\n");
    };
    const QString diff
        = qt(unifiedDiff(textOf(input), textOf(after),
                         input.sourcePath.empty() ? std::string(nameOf(after.kind)) : fileNameOf(input.sourcePath)));

    auto* dialog = new QDialog(parent);
    dialog->setWindowTitle("Rewrite");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->resize(760, 480);
    QLabel* title = makeParagraph("Rewrite title");
    title->setFont(fontOf(type::paneTitle));
    title->setText(qt(fix.title));
    QLabel* gain = makeParagraph("Rewrite gain", "note");
    gain->setText((fix.exact ? "" : "≈ ") + qt(fix.gain));
    auto* editor = named(new QPlainTextEdit, "Diff");
    editor->setReadOnly(true);
    editor->setFont(fontOf(type::code));
    editor->setLineWrapMode(QPlainTextEdit::NoWrap);
    fillWithDiff(editor, diff, themeOf(parent));
    QLabel* proof = makeParagraph("Rewrite proof", fix.proof && fix.proof->same == true ? "good" : "warning");
    QLabel* notes = makeParagraph("Rewrite notes", "warning");
    QPushButton* copy = makeButton("Copy diff");
    QPushButton* close = makeButton("Close");
    QPushButton* apply = makeButton("Apply");
    apply->setProperty("role", "primary");
    apply->setEnabled(!fix.proof || fix.proof->same != false);

    QVBoxLayout* column = makeColumn(dialog, metrics::panelPadding);
    for (QWidget* widget : std::initializer_list<QWidget*>{title, gain, editor, proof, notes})
        column->addWidget(widget, widget == editor ? 1 : 0);
    column->addLayout(makeRow({copy, nullptr, close, apply}));
    showText(proof, fix.proof ? qt(fix.proof->verdict() + ". " + fix.proof->why) : QString());
    showText(notes, qt(fmt::format("{}", fmt::join(fix.rewrite.notes, " "))));
    QObject::connect(copy, &QPushButton::clicked, dialog, [diff] { QGuiApplication::clipboard()->setText(diff); });
    QObject::connect(close, &QPushButton::clicked, dialog, &QDialog::reject);
    QObject::connect(apply, &QPushButton::clicked, dialog, [dialog, fix, &search] {
        search.apply(fix);
        dialog->accept();
    });
    dialog->open();
}

} // namespace coalescope
