<h1>Back soon</h1>
