#include "app/window/dialogs/dialogs.h"

#include "app/session/document/recentfiles.h"

#include <QAbstractButton>
#include <QApplication>
#include <QDialog>
#include <QFileDialog>
#include <QFileInfo>
#include <QInputDialog>
#include <QMessageBox>
#include <QString>

namespace coalescope {

namespace {

Answer answerOf(int button)
{
    if (button == QMessageBox::Yes || button == QMessageBox::Save)
        return Answer::Yes;
    return button == QMessageBox::No || button == QMessageBox::Discard ? Answer::No : Answer::Later;
}

} // namespace

QWidget* DialogPrompts::owner() const
{
    QWidget* active = QApplication::activeWindow();
    return active && active->isVisible() && active->parentWidget() == m_parent ? active : m_parent;
}

Answer DialogPrompts::ask(const QString& question, const QString& yes, const QString& no, const QString& later)
{
    QMessageBox box(QMessageBox::Question, "Coalescope", {}, QMessageBox::Yes | QMessageBox::No, owner());
    box.setTextFormat(Qt::PlainText);
    box.setText(question);
    box.button(QMessageBox::Yes)->setText(yes);
    box.button(QMessageBox::No)->setText(no);
    if (later.isEmpty()) {
        // Without a way to put it off, a stray Enter must not be the answer that changes things.
        box.setDefaultButton(QMessageBox::No);
        box.setEscapeButton(QMessageBox::No);
    } else {
        box.addButton(QMessageBox::Cancel);
        box.button(QMessageBox::Cancel)->setText(later);
        box.setDefaultButton(QMessageBox::Yes);
        box.setEscapeButton(QMessageBox::Cancel);
    }
    return answerOf(box.exec());
}

Answer DialogPrompts::askToSave(const QString& question)
{
    QMessageBox box(QMessageBox::Question, "Coalescope", question,
                    QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, owner());
    box.button(QMessageBox::Save)->setText("&Save");
    box.button(QMessageBox::Discard)->setText("&Discard");
    box.setDefaultButton(QMessageBox::Save);
    return answerOf(box.exec());
}

QString DialogPrompts::askWhereToSave(const QString& title, const QString& suggestion)
{
    const QString ending = QFileInfo(suggestion).suffix();
    QFileDialog dialog(owner(), title, lastFolder(), QString("*.%1;;All files (*)").arg(ending));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(ending);
    dialog.selectFile(suggestion);
    if (dialog.exec() != QDialog::Accepted)
        return {};
    rememberFolder(dialog.selectedFiles().front());
    return dialog.selectedFiles().front();
}

QString DialogPrompts::askWhich(const QString& question, const QStringList& choices)
{
    QInputDialog dialog(owner());
    dialog.setWindowTitle("Coalescope");
    dialog.setLabelText(question);
    dialog.setOption(QInputDialog::UseListViewForComboBoxItems);
    dialog.setComboBoxItems(choices);
    dialog.setOkButtonText("Open");
    dialog.resize(520, 380);
    return dialog.exec() == QDialog::Accepted ? dialog.textValue() : QString();
}

void DialogPrompts::showRefusal(const QString& what, const InputError& error)
{
    QMessageBox box(QMessageBox::Warning, "Coalescope", {}, QMessageBox::Ok, owner());
    box.setTextFormat(Qt::PlainText);
    box.setText(what + "\n\n" + QString::fromUtf8(error.what()) + '.');
    box.exec();
}

} // namespace coalescope
