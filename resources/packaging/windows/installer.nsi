; Installs for the present user alone, so it needs no administrator. `package` defines VERSION, FOLDER (the files of
; the zip), ICON, OUTPUT, and REMOVALS: a file of commands that delete exactly what is in FOLDER.
Unicode true
Target amd64-unicode
ManifestDPIAware true
SetCompressor /SOLID lzma
RequestExecutionLevel user

!define PROGRAM_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Coalescope"
!define FILE_TYPE "Coalescope.Scenario"

Name "Coalescope"
BrandingText "Coalescope ${VERSION}"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Coalescope"
InstallDirRegKey HKCU "${PROGRAM_KEY}" InstallLocation

!include FileFunc.nsh
!include MUI2.nsh
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\coalescope.exe"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

Section
    SetOutPath "$INSTDIR"
    File /r "${FOLDER}/*"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    ; The menu entry starts in this folder, and so does the first file dialog.
    SetOutPath "$DOCUMENTS"
    CreateShortcut "$SMPROGRAMS\Coalescope.lnk" "$INSTDIR\coalescope.exe"

    WriteRegStr HKCU "Software\Classes\.coalescope" "" "${FILE_TYPE}"
    WriteRegStr HKCU "Software\Classes\${FILE_TYPE}" "" "Coalescope scenario or lesson"
    WriteRegStr HKCU "Software\Classes\${FILE_TYPE}\DefaultIcon" "" "$INSTDIR\coalescope.exe,0"
    WriteRegStr HKCU "Software\Classes\${FILE_TYPE}\shell\open\command" "" '"$INSTDIR\coalescope.exe" "%1"'
    ${RefreshShellIcons}

    WriteRegStr HKCU "${PROGRAM_KEY}" DisplayName "Coalescope"
    WriteRegStr HKCU "${PROGRAM_KEY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${PROGRAM_KEY}" DisplayIcon "$INSTDIR\coalescope.exe,0"
    WriteRegStr HKCU "${PROGRAM_KEY}" Publisher "The Coalescope developers"
    WriteRegStr HKCU "${PROGRAM_KEY}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${PROGRAM_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegDWORD HKCU "${PROGRAM_KEY}" NoModify 1
    WriteRegDWORD HKCU "${PROGRAM_KEY}" NoRepair 1
SectionEnd

; Whatever the user has saved in the program's folder stays.
Section Uninstall
    !include "${REMOVALS}"
    Delete "$INSTDIR\uninstall.exe"
    RMDir "$INSTDIR"
    Delete "$SMPROGRAMS\Coalescope.lnk"
    DeleteRegKey HKCU "Software\Classes\.coalescope"
    DeleteRegKey HKCU "Software\Classes\${FILE_TYPE}"
    DeleteRegKey HKCU "${PROGRAM_KEY}"
    ${RefreshShellIcons}
SectionEnd
