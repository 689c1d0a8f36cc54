#pragma once

#include <QMenu>
#include <QWidget>

namespace coalescope {

class FileController;

void chooseAndOpen(FileController& files, QWidget* window);
void chooseFolderAndOpen(FileController& files, QWidget* window);
void chooseProfileAndOpen(FileController& files, QWidget* window);
void fillRecentMenu(QMenu* menu, FileController& files);
/// On macOS, a file that is double-clicked or dropped on the Dock arrives as an event, and not as an argument.
void openFilesFromTheDesktop(FileController& files);

} // namespace coalescope
