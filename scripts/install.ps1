# Installs wheels-lsp for one user on Windows, after checking the archive against SHA256SUMS, and adds it to PATH.
#
#   powershell -ExecutionPolicy Bypass -File install.ps1 [-From FOLDER_OR_ADDRESS] [-Folder FOLDER]
param(
    [string] $From,
    [string] $Folder = (Join-Path ([Environment]::GetFolderPath('LocalApplicationData')) 'Programs/wheels-lsp')
)

# Piped to `iex`, this runs in the user's own shell, whose settings the block leaves alone.
& {
    $ErrorActionPreference = 'Stop'
    # The progress bar makes a download in Windows PowerShell many times slower.
    $ProgressPreference = 'SilentlyContinue'

    # scripts/package fills these in.
    $version = '@VERSION@'
    $address = '@ADDRESS@'

    function Select-Source {
        if ($From) { return $From.TrimEnd('/') }
        if ($PSScriptRoot -and (Get-ChildItem -LiteralPath $PSScriptRoot -Filter "wheels-lsp-$version-*.zip")) { return $PSScriptRoot }
        if ($address) { return "$address/releases/download/v$version" }
        throw 'This copy of wheels-lsp has no public address. Name the folder or address of its archive with -From.'
    }

    function Get-File([string] $name) {
        $copy = Join-Path $scratch $name
        try {
            if ($source -match '^https?://') { Invoke-WebRequest -UseBasicParsing -Uri "$source/$name" -OutFile $copy }
            else { Copy-Item -LiteralPath (Join-Path $source $name) -Destination $copy }
        } catch {
            throw "$source/$name could not be fetched. Nothing was installed. $_"
        }
        $copy
    }

    function Get-CheckedArchive {
        $processor = if ($env:PROCESSOR_ARCHITECTURE -eq 'ARM64') { 'aarch64' } else { 'x86_64' }
        $start = "wheels-lsp-$version-$processor-pc-windows-"
        $line = Get-Content -LiteralPath (Get-File 'SHA256SUMS') | Where-Object { $_ -like "*$start*.zip" } | Select-Object -Last 1
        if (-not $line) { throw "There is no archive for Windows on $processor in $source. Build wheels-lsp with Cargo instead." }
        $expected, $name = $line -split '[ *]+'
        Write-Host "Fetching $name"
        $archive = Get-File $name
        if ((Get-FileHash -LiteralPath $archive -Algorithm SHA256).Hash -ne $expected) {
            throw "$name does not have the checksum that SHA256SUMS gives. Nothing was installed. Download it again."
        }
        $archive, $expected
    }

    # Windows lets nobody replace what an editor or an engine is running. So each bundle has a folder of its own, which
    # a file beside the program names, and the old program is renamed.
    function Install-Files([string] $unpacked, [string] $id) {
        $bundles = (New-Item -ItemType Directory -Force (Join-Path $Folder 'bundles')).FullName
        if (-not (Test-Path -LiteralPath (Join-Path $bundles $id))) {
            Move-Item -LiteralPath (Join-Path $unpacked 'wheels-lsp-bundle') -Destination (Join-Path $bundles $id)
        }
        $pointer, $program = (Join-Path $Folder 'wheels-lsp-bundle'), (Join-Path $Folder 'wheels-lsp.exe')
        $previous = if (Test-Path -LiteralPath $pointer) { Split-Path -Leaf (Get-Content -LiteralPath $pointer) }
        if (Test-Path -LiteralPath $program) { Move-Item -LiteralPath $program -Destination "$program.$(New-Guid).old" }
        Get-ChildItem -LiteralPath $unpacked -File | Move-Item -Destination $Folder -Force
        Set-Content -LiteralPath $pointer -Value (Join-Path 'bundles' $id) -Encoding Ascii

        $outdated = @(Get-ChildItem -LiteralPath $bundles | Where-Object { $_.Name -notin $id, $previous })
        $outdated += Get-ChildItem -LiteralPath $Folder -Filter 'wheels-lsp.exe.*.old'
        $outdated | Remove-Item -Recurse -Force -ErrorAction SilentlyContinue
    }

    function Add-ToPath {
        # Read raw, as [Environment] would expand each %VARIABLE% in it for good.
        $key = [Microsoft.Win32.Registry]::CurrentUser.OpenSubKey('Environment', $true)
        $folders = @($key.GetValue('Path', '', 'DoNotExpandEnvironmentNames') -split ';' | Where-Object { $_ })
        if ($Folder -in $folders) { return }
        $key.SetValue('Path', ((@($Folder) + $folders) -join ';'), 'ExpandString')
        # Changing any variable this way tells Windows to read them all again.
        [Environment]::SetEnvironmentVariable('WHEELS_LSP_INSTALLING', [NullString]::Value, 'User')
        $env:Path = "$Folder;$env:Path"
        Write-Host "Added $Folder to PATH. Terminals and editors that are open see that after a restart."
    }

    if ($version.StartsWith('@')) { throw "This is the script's source. Run the copy that scripts/package writes." }
    $source = Select-Source
    $Folder = (New-Item -ItemType Directory -Force $Folder).FullName
    $scratch = (New-Item -ItemType Directory (Join-Path $Folder "download-$PID")).FullName
    try {
        $archive, $checksum = Get-CheckedArchive
        Add-Type -AssemblyName System.IO.Compression.FileSystem
        [IO.Compression.ZipFile]::ExtractToDirectory($archive, $scratch)
        Install-Files ($archive -replace '\.zip$') $checksum.Substring(0, 16)
    } finally {
        Remove-Item -LiteralPath $scratch -Recurse -Force
    }
    if ($env:OS -eq 'Windows_NT') { Add-ToPath }
    Write-Host "Installed wheels-lsp $version in $Folder."
}
