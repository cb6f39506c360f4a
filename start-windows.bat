@echo off
rem Starts winkeye on Windows. Double-click it. All that is installed goes in .runtime, in this folder.
setlocal
title winkeye
pushd "%~dp0"
set "runtime=%~dp0.runtime"
set "python=%runtime%\env\Scripts\python.exe"
set "log=%runtime%\setting-up.log"

if not exist launcher\stamp.py (
    echo Unpack the ZIP first: right-click it, choose "Extract All", and start winkeye from the new folder.
    goto give_up
)
if not exist "%python%" goto set_up
"%python%" launcher\stamp.py check 2>nul
if %errorlevel% equ 0 goto run

:set_up
if "%PROCESSOR_ARCHITECTURE%%PROCESSOR_ARCHITEW6432%" == "x86" (
    echo This is 32-bit Windows, and winkeye's libraries need 64-bit. Use another laptop.
    goto give_up
)
if not exist "%runtime%" mkdir "%runtime%"
if not exist "%runtime%" (
    echo winkeye can't write in this folder. Move it to your own folder, and start it there.
    goto give_up
)
echo Setting winkeye up. This needs the internet and a few minutes. Later starts need neither.
echo Step 1 of 3: finding uv, which installs the rest, or fetching it.
echo Step 1 >"%log%"
call :install 2>>"%log%"
if %errorlevel% equ 0 goto run
type "%log%"
echo.
echo Setting up didn't finish.
call :cause
if not exist "%runtime%\env\winkeye-stamp" goto give_up
echo So this is the winkeye that you had before. It will be tried again next time.

:run
popd
"%python%" -P -m winkeye %*
if %errorlevel% equ 0 exit /b 0
echo.
echo winkeye has stopped. The reason is above.

:give_up
pause
exit /b 1

:install
set "PATH=%runtime%\uv\bin;%PATH%"
rem OneDrive refuses the hard links that uv would make.
set UV_LINK_MODE=copy
rem The Microsoft Store's Python keeps games where Windows deletes them, and another may be 32-bit.
set UV_MANAGED_PYTHON=1
rem A network that inspects HTTPS has its certificate in the system's list, and not in uv's own.
set UV_SYSTEM_CERTS=1
uv --version >nul 2>nul
if %errorlevel% equ 0 goto has_uv
call python -m pip install --quiet --upgrade --target "%runtime%\uv" uv 2>nul
if exist "%runtime%\uv\bin\uv.exe" goto has_uv
set "UV_UNMANAGED_INSTALL=%runtime%\uv\bin"
powershell -NoProfile -ExecutionPolicy Bypass -Command "irm https://astral.sh/uv/install.ps1 | iex" >nul
if not exist "%runtime%\uv\bin\uv.exe" exit /b 1

:has_uv
echo Step 2 of 3: finding uv's own Python, or fetching it.
"%python%" launcher\stamp.py python >nul 2>nul
if %errorlevel% equ 0 goto has_python
uv venv --quiet --clear --python ">=3.11,<3.14" "%runtime%\env"
if %errorlevel% neq 0 exit /b 1

:has_python
echo Step 3 of 3: fetching winkeye's libraries, about 200 MB.
rem The build would keep files that an upgrade has removed.
if exist build\lib rmdir /s /q build\lib
uv pip install --python "%python%" --constraint constraints.txt --only-binary :all: --no-binary winkeye --reinstall-package winkeye --compile-bytecode .
if %errorlevel% neq 0 exit /b 1
"%python%" launcher\stamp.py write
exit /b %errorlevel%

rem The first row of causes.txt whose words are in the log.
:cause
for /f "tokens=1,2 delims=|" %%a in (launcher\causes.txt) do (
    findstr /c:"%%a" "%log%" >nul && (echo %%b& exit /b 0)
)
exit /b 0
