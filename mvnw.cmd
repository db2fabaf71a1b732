@echo off
rem Runs Maven 3.10 or newer; .mvn\MavenLocator.java finds or downloads it.
setlocal
if defined JAVA_HOME set "PATH=%JAVA_HOME%\bin;%PATH%"
set "MAVEN_EXECUTABLE="
for /f "usebackq delims=" %%m in (`java -XX:TieredStopAtLevel^=1 --source 25 "%~dp0.mvn\MavenLocator.java"`) do set "MAVEN_EXECUTABLE=%%m"
if not defined MAVEN_EXECUTABLE exit /b 1
call "%MAVEN_EXECUTABLE%" %*
exit /b %ERRORLEVEL%
