@echo off
rem Install Semantics Lab in this folder, and start it. Arguments go to the `semantics` command.
setlocal
cd /d "%~dp0"
if not exist pyproject.toml (
  echo Unpack the whole archive first: right-click it, and choose Extract All.
  goto failed
)

rem Older versions may not find the project in a folder whose name has letters outside ASCII.
if not defined UV_PYTHON set "UV_PYTHON=3.13"
set "PATH=%PATH%;%USERPROFILE%\.local\bin"
call uv --version >nul 2>&1
if errorlevel 1 (
  echo Installing uv, which fetches Python and the libraries, from https://astral.sh/uv
  powershell -NoProfile -ExecutionPolicy ByPass -Command "irm https://astral.sh/uv/install.ps1 | iex"
)
if not exist .venv echo The first start downloads the libraries, which takes a few minutes.
call uv run semantics %*
if not errorlevel 1 exit /b 0

:failed
echo Semantics Lab has stopped. For help, see docs\install.md.
pause
exit /b 1
