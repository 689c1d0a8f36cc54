#include "app/window/files/opendialogs.h"

#include "app/session/document/recentfiles.h"
#include "app/session/files/filecontroller.h"

#include <QCoreApplication>
#include <QDir>
#include <QFileDialog>
#include <QFileOpenEvent>
#include <QMenu>
#include <QString>
#include <QWidget>

namespace coalescope {
namespace {

class FileOpenFilter : public QObject {
public:
    explicit FileOpenFilter(FileController& files)
        : QObject(&files)
        , m_files(files)
    {
    }

    bool eventFilter(QObject* /*watched*/, QEvent* event) override
    {
        if (event->type() != QEvent::FileOpen)
            return false;
        m_files.open(static_cast<QFileOpenEvent*>(event)->file());
        return true;
    }

private:
    FileController& m_files;
};

} // namespace

void chooseAndOpen(FileController& files, QWidget* window)
{
    const QString path
        = QFileDialog::getOpenFileName(window, "Open a scenario, figure, address list, source or trace", lastFolder());
    if (!path.isEmpty())
        files.open(path);
}

void chooseFolderAndOpen(FileController& files, QWidget* window)
{
    const QString path
        = QFileDialog::getExistingDirectory(window, "Open a folder of traces, or Triton's cache", lastFolder());
    if (!path.isEmpty())
        files.open(path);
}

void chooseProfileAndOpen(FileController& files, QWidget* window)
{
    const QString path
        = QFileDialog::getOpenFileName(window, "Set a text or CSV export beside the kernel", lastFolder());
    if (!path.isEmpty())
        files.open(path);
}

void fillRecentMenu(QMenu* menu, FileController& files)
{
    menu->clear();
    for (const QString& path : recentFiles())
        menu->addAction(QDir::toNativeSeparators(path).replace('&', "&&"), &files,
                        [&files, path] { files.open(path); });
    if (menu->isEmpty())
        menu->addAction("No recent files")->setEnabled(false);
}

void openFilesFromTheDesktop(FileController& files)
{
    QCoreApplication::instance()->installEventFilter(new FileOpenFilter(files));
}

} // namespace coalescope
