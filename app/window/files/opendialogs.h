#pragma once

#include <QMenu>
#include <QWidget>

namespace coalescope {

class FileController;

void chooseAndOpen(FileController& files, QWidget* window);
void chooseFolderAndOpen(FileController& files, QWidget* window);
void chooseProfileAndOpen(FileController& files, QWidget* window);
void fillRecentMenu(QMenu* menu, FileController& files);

} // namespace coalescope
